package dev.loam.kube.state;

import static dev.loam.engine.state.States.address;
import static dev.loam.engine.state.States.instance;
import static dev.loam.engine.state.States.names;
import static dev.loam.engine.state.States.object;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.loam.engine.state.Snapshot;
import dev.loam.engine.state.State;
import dev.loam.engine.state.StateFormat;
import dev.loam.engine.state.States;
import dev.loam.engine.state.StoredObject;
import dev.loam.testing.Command;
import dev.loam.testing.Tofu;
import io.fabric8.kubernetes.api.model.Secret;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TofuBackendTest extends StoreFixture {
    private static final String ENCRYPTION = """
            encryption {
              key_provider "pbkdf2" "%1$s" { passphrase = "%2$s" }
              method "aes_gcm" "main" { keys = key_provider.pbkdf2.%1$s }
              state { method = method.aes_gcm.main }
            }
            """;

    @TempDir
    Path folder;

    @Test
    void eachReadsWhatTheOtherWrote() throws IOException {
        apply(store(), recorder -> {
            States.create(recorder, "a");
            recorder.noteCreate(instance("cut"));
        });
        configure("", "resource \"terraform_data\" \"a\" {}\nresource \"terraform_data\" \"b\" {}");
        assertThat(Tofu.run(folder, "apply", "-auto-approve", "-no-color")
                        .succeeded()
                        .out())
                .contains("1 added, 0 changed, 0 destroyed");
        assertThat(store().read())
                .matches(read -> names(read.snapshot()).equals(List.of("a", "b"))
                        && read.unresolved().size() == 1);

        createBulky(store(), "big");
        Secret chunked = secret(NAME);
        assertThat(Tofu.run(folder, "apply", "-auto-approve", "-no-color").exitCode())
                .isOne();
        assertThat(secret(NAME)).isEqualTo(chunked);
    }

    @Test
    void tofuFailsOnTheCompactFormAndOnAnApplyThatIsMidway() throws IOException {
        configure("", "");
        try (LockedState locked = store().lock("apply", _ -> {})) {
            locked.recorder(locked.current().snapshot()).record(States.entangled(), Optional.empty());
        }
        assertThat(Tofu.run(folder, "state", "list").exitCode()).isOne();

        store().read();
        Secret compact = secret(NAME);
        assertThat(stateChunks()).isEmpty();
        assertThat(Tofu.run(folder, "apply", "-auto-approve").exitCode()).isOne();
        assertThat(secret(NAME)).isEqualTo(compact);
    }

    @Test
    void tofuReadsOurEncryption() throws IOException {
        create(stores.open(spec(StateKind.SECRET, Passphrases.of(PASSPHRASE))), "a");
        configure(ENCRYPTION.formatted("loam", PASSPHRASE), "");
        assertThat(Tofu.run(folder, "state", "list").succeeded().out()).isEqualTo("terraform_data.a\n");
    }

    @Test
    void tofusEncryptionIsReadAndKeepsItsKeysName() throws IOException {
        configure(ENCRYPTION.formatted("theirs", PASSPHRASE), "resource \"terraform_data\" \"a\" {}");
        Tofu.run(folder, "apply", "-auto-approve").succeeded();
        create(stores.open(spec(StateKind.SECRET, Passphrases.of(PASSPHRASE))), "b");
        assertThat(Tofu.run(folder, "state", "list").succeeded().out())
                .isEqualTo("terraform_data.a\nterraform_data.b\n");
    }

    @Test
    void locksHoldBothWays() throws IOException {
        configure("", """
                resource "terraform_data" "a" {
                  provisioner "local-exec" { command = "touch started; until [ -e go ]; do sleep 0.1; done" }
                }
                """);
        try (LockedState _ = store().lock("apply", _ -> {})) {
            assertThat(Tofu.run(folder, "plan", "-no-color").err())
                    .contains("Error acquiring the state lock", "operator-0", holder());
            Tofu.run(folder, "force-unlock", "-force", holder()).succeeded();
        }
        // tofu leaves Loam's times in the Lease, and its own lock must not expire by them.
        kubectl(
                "patch",
                "lease",
                "lock-" + NAME,
                "--type=merge",
                "-p",
                "{\"spec\":{\"renewTime\":\"2020-01-01T00:00:00.000000Z\"}}");
        CompletableFuture<Command> tofu =
                CompletableFuture.supplyAsync(() -> Tofu.run(folder, "apply", "-auto-approve"));
        try {
            await().atMost(PATIENCE).until(() -> Files.exists(folder.resolve("started")));
            assertThatThrownBy(() -> store().lock("apply", _ -> {}))
                    .hasMessageContaining("for apply")
                    .hasMessageContaining("tofu force-unlock " + holder())
                    .isInstanceOfSatisfying(
                            StateException.Locked.class,
                            locked -> assertThat(locked.freeIn()).isEmpty());
        } finally {
            Files.createFile(folder.resolve("go"));
            tofu.join().succeeded();
        }
        assertThat(names(create(store(), "b"))).containsExactly("a", "b");
    }

    @Test
    void anAdoptedSecretLosesAllThatWouldHaveItPruned() {
        String data = Base64.getEncoder().encodeToString(Gzip.compress(StateFormat.encode(stateOf(object("a")))));
        cluster.apply(namespace, """
                apiVersion: v1
                kind: Secret
                metadata:
                  name: %s
                  labels: {team: blue, app.kubernetes.io/instance: app, kustomize.toolkit.fluxcd.io/name: apps}
                  annotations: {argocd.argoproj.io/tracking-id: app}
                  ownerReferences: [{apiVersion: example.com/v1, kind: Terraform, name: app, uid: abc}]
                data: {tfstate: %s}
                """.formatted(NAME, data)).succeeded();

        assertThat(names(store().read().snapshot())).containsExactly("a");
        Secret adopted = secret(NAME);
        assertThat(adopted.getData()).isEqualTo(Map.of("tfstate", data));
        assertThat(adopted.getMetadata().getOwnerReferences()).isEmpty();
        assertThat(adopted.getMetadata().getLabels())
                .containsOnlyKeys(
                        "team", "tfstate", "tfstateWorkspace", "tfstateSecretSuffix", "app.kubernetes.io/managed-by");
        assertThat(adopted.getMetadata().getAnnotations()).containsOnlyKeys("loam.dev/stack", "loam.dev/stack-uid");
    }

    /** The names, sizes, labels, annotation and snapshot are as Terraform 1.15.5 stored them, but for the random text. */
    @Test
    void terraformsPartsAreReadAndGoWithTheFirstWrite() {
        byte[] noise = new byte[1_200_000];
        new Random(1).nextBytes(noise);
        String json = """
        {"version": 4, "terraform_version": "1.15.5", "serial": 2, "lineage": "cc2c56b3-4cbb-0272-e4cf-fbcdce2fc28a",
         "outputs": {}, "resources": [{"mode": "managed", "type": "terraform_data", "name": "a",
           "provider": "provider[\\"terraform.io/builtin/terraform\\"]",
           "instances": [{"schema_version": 0, "attributes": {"id": "46fd9120-07a9-8d07-581d-4f6c51ace3b8",
               "input": {"value": "%1$s", "type": "string"}, "output": {"value": "%1$s", "type": "string"},
               "triggers_replace": null},
             "sensitive_attributes": [], "identity_schema_version": 0}]}],
         "check_results": null}
        """.formatted(Base64.getEncoder().encodeToString(noise));
        Snapshot stored = States.decode(json);
        byte[] gzip = Gzip.compress(bytes(json));
        Shelf shelf = shelf(StateKind.SECRET);
        for (int part = 0; part * MIB < gzip.length; part++) {
            shelf.save(shelf.blank(part == 0 ? NAME : NAME + "-part-" + part)
                    .withLabel("app.kubernetes.io/managed-by", "terraform")
                    .withLabel("tfstate", "true")
                    .withLabel("tfstateSecretSuffix", "app")
                    .withLabel("tfstateWorkspace", "default")
                    .withAnnotation("encoding", "gzip")
                    .withData(
                            "tfstate", Arrays.copyOfRange(gzip, part * MIB, Math.min(gzip.length, (part + 1) * MIB))));
        }

        assertThat(store().read().snapshot().equals(stored)).isTrue();
        assertThat(shelf.listMetadata("tfstate", "true")).hasSize(3).allMatch(KubeObject::isProtected);
        create(store(), "b");
        assertThat(shelf.listMetadata("tfstate", "true")).hasSize(1);
        assertThat(names(uncached(spec()).read().snapshot())).containsExactly("a", "b");
    }

    private static Snapshot stateOf(StoredObject object) {
        return new Snapshot("lineage", 4, new State(Map.of(address("a"), object), Map.of()), Map.of());
    }

    private void configure(String settings, String resources) throws IOException {
        Files.writeString(
                folder.resolve("main.tf"), """
                terraform {
                  backend "kubernetes" {
                    secret_suffix = "app"
                    namespace     = "%s"
                    config_path   = "%s"
                  }
                  %s
                }
                %s
                """.formatted(namespace, cluster.kubeconfig(), settings, resources));
        Tofu.run(folder, "init").succeeded();
    }
}
