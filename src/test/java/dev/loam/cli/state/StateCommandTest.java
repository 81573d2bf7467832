package dev.loam.cli.state;

import static dev.loam.engine.state.States.decode;
import static dev.loam.engine.state.States.names;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.engine.state.Snapshot;
import dev.loam.engine.state.State;
import dev.loam.engine.state.StateFormat;
import dev.loam.engine.state.States;
import dev.loam.testing.Command;
import dev.loam.testing.ControlPlane;
import dev.loam.testing.Tools;
import io.fabric8.kubernetes.api.model.Secret;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StateCommandTest {
    private final ControlPlane cluster = ControlPlane.shared();
    private final String namespace = cluster.newNamespace();

    @TempDir
    Path folder;

    @Test
    void pushesListsAndRollsBackWithTheSerialGoingForward() throws IOException {
        stack("{suffix: other}");
        state("push", "app", file("one", 7, "a")).succeeded();
        state("push", "app", file("one", 7, "a", "b")).succeeded();
        assertThat(state("push", "app", file("one", 3, "c")).err()).contains("The stored state is newer");

        state("rollback", "app").succeeded();
        assertThat(state("list", "app").succeeded().out()).isEqualTo("terraform_data.a\n");
        assertThat(state("history", "app").succeeded().out().lines().map(line -> line.split(" ")[0]))
                .containsExactly("SERIAL", "9", "8", "7");
    }

    @Test
    void rollsBackToADeclinedCopyOnlyByItsSerial() throws IOException {
        stack("{}");
        state("push", "app", file("one", 7, "a")).succeeded();
        state("push", "app", file("one", 8, "declined")).succeeded();
        var secrets = cluster.client().secrets().inNamespace(namespace);
        for (Secret secret : secrets.list().getItems()) {
            if (secret.getMetadata().getName().contains("-history-8-")) {
                secret.getMetadata().getAnnotations().put("loam.dev/cause", "declined copy");
                secrets.resource(secret).update();
            }
        }
        secrets.withName("tfstate-default-app")
                .edit(secret -> secret.edit().addToData("tfstate", "AAAA").build());

        assertThat(state("rollback", "app").succeeded().out()).contains("Rolling back to serial 7.");
        state("rollback", "app", "8").succeeded();
        assertThat(state("list", "app").succeeded().out()).isEqualTo("terraform_data.declined\n");
    }

    @Test
    void encryptsWhatItPushesAsTheStackSays() throws IOException {
        stack("{suffix: other, encryption: {secretRef: {name: key}}}");
        cluster.kubectl(
                        "-n",
                        namespace,
                        "create",
                        "secret",
                        "generic",
                        "key",
                        "--from-literal=passphrase=sixteen-bytes-or-more")
                .succeeded();
        state("push", "app", file("one", 7, "a")).succeeded();
        assertThat(state("pull", "other").err()).contains("It is encrypted");
    }

    @Test
    void backsUpAndUnlocksAStateWithoutAStack() throws IOException {
        assertThat(state("push", "left", file("one", 1, "a")).err()).contains("No such Stack");
        state("push", "left", file("one", 1, "a"), "--force").succeeded();
        assertThat(state("push", "left", file("two", 9, "b")).err()).contains("unrelated");

        state("pull", "--all").succeeded();
        Path backup = folder.resolve("loam-states/" + namespace + "/tfstate-default-left.tfstate");
        assertThat(names(decode(Files.readString(backup)))).containsExactly("a");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(backup)))
                .isEqualTo("rw-------");

        cluster.kubectl(
                        "-n",
                        namespace,
                        "patch",
                        "lease",
                        "lock-tfstate-default-left",
                        "--type=merge",
                        "-p",
                        "{\"spec\":{\"holderIdentity\":\"crashed\"}}")
                .succeeded();
        assertThat(state("unlock", "left").succeeded().out()).contains("Freed the lock");
        assertThat(cluster.client()
                        .leases()
                        .inNamespace(namespace)
                        .withName("lock-tfstate-default-left")
                        .get()
                        .getSpec()
                        .getHolderIdentity())
                .isNull();
    }

    @Test
    void backsUpEveryNamespaceAndNamesTheStateThatItCannotRead() throws IOException {
        try (ControlPlane own = ControlPlane.start()) {
            List<String> namespaces = List.of(own.newNamespace(), own.newNamespace(), own.newNamespace());
            for (String each : namespaces) {
                stateIn(own, each, "push", "left", file("one", 1, each), "--force")
                        .succeeded();
            }
            own.kubectl(
                            "-n",
                            namespaces.getFirst(),
                            "patch",
                            "secret",
                            "tfstate-default-left",
                            "-p",
                            "{\"data\":{\"tfstate\":\"AAAA\"}}")
                    .succeeded();

            Command pull = stateIn(own, "default", "pull", "-A");
            assertThat(pull.exitCode()).isEqualTo(1);
            assertThat(pull.err()).contains(namespaces.getFirst() + "/tfstate-default-left");
            for (String each : namespaces.subList(1, 3)) {
                Path backup = folder.resolve("loam-states/" + each + "/tfstate-default-left.tfstate");
                assertThat(names(decode(Files.readString(backup)))).containsExactly(each);
            }
        }
    }

    private void stack(String state) {
        cluster.apply(namespace, """
                apiVersion: loam.dev/v1alpha1
                kind: Stack
                metadata: {name: app}
                spec: {source: {inline: {main.tf: ""}}, suspend: true, state: %s}
                """.formatted(state)).succeeded();
    }

    private String file(String lineage, long serial, String... names) throws IOException {
        State state = new State(Stream.of(names).collect(Collectors.toMap(States::address, States::object)), Map.of());
        return Files.write(
                        folder.resolve("pushed.tfstate"),
                        StateFormat.encode(new Snapshot(lineage, serial, state, Map.of())))
                .toString();
    }

    private Command state(String... arguments) {
        return stateIn(cluster, namespace, arguments);
    }

    private Command stateIn(ControlPlane plane, String space, String... arguments) {
        return Command.run(
                folder,
                Map.of("KUBECONFIG", plane.kubeconfig().toString()),
                Stream.of(List.of(Tools.loam(), "state"), List.of(arguments), List.of("-n", space))
                        .flatMap(List::stream)
                        .toList());
    }
}
