package dev.loam.operator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.api.Annotations;
import dev.loam.api.Condition;
import dev.loam.api.Reasons;
import dev.loam.api.StackStatus;
import dev.loam.testing.Archives;
import dev.loam.testing.ControlPlane;
import dev.loam.testing.FluxSources;
import dev.loam.testing.GitServer;
import dev.loam.testing.GitSshServer;
import dev.loam.testing.OperatorProcess;
import dev.loam.testing.SigningKey;
import dev.loam.testing.Stacks;
import dev.loam.testing.TestAuthority;
import dev.loam.testing.TestRegistry;
import dev.loam.testing.TestStack;
import dev.loam.testing.WebServer;
import io.fabric8.kubernetes.api.model.Secret;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Its operator has a cluster of its own, because it takes providers from a network mirror and is restarted. */
class SourcesEndToEndTest {
    private static ControlPlane cluster;
    private static TestRegistry mirror;
    private static FluxSources flux;
    private static OperatorProcess operator;

    private final Stacks stacks = Stacks.on(cluster);

    @BeforeAll
    static void start() {
        cluster = ControlPlane.start();
        mirror = new TestRegistry();
        flux = new FluxSources(cluster);
        Map<String, String> environment = new HashMap<>(TestAuthority.INSTANCE.environment());
        environment.put("LOAM_PROVIDER_MIRROR", mirror.mirrorUrl());
        operator = OperatorProcess.start(cluster, environment, "--label-selector=!direct");
    }

    @AfterAll
    static void stop() {
        operator.close();
        flux.close();
        mirror.close();
        cluster.close();
    }

    private static String word(String word) {
        return "resource \"terraform_data\" \"a\" { input = \"%s\" }\noutput \"word\" { value = terraform_data.a.output }\n"
                .formatted(word);
    }

    private static String word(StackStatus status) {
        return status.outputs() == null ? "" : status.outputs().path("word").asText();
    }

    @Test
    void aPushIsAppliedAndACommitThatChangesNothingAppliesNothing(@TempDir Path repositories) throws IOException {
        try (GitServer git = new GitServer(repositories, WebServer.https());
                GitSshServer ssh = new GitSshServer(git)) {
            String first = git.commit("infra", Map.of("envs/prod/main.tf", word("first")));
            stacks.secret("deploy-key", Map.of("identity", ssh.identity(), "known_hosts", ssh.knownHosts()));
            TestStack stack = stacks.create("pushed", """
                    source:
                      git: {url: "%s", ref: {branch: main}, secretRef: {name: deploy-key}}
                      path: envs/prod
                    interval: 2s
                    """.formatted(ssh.url("infra")));
            assertThat(stack.awaitReady().lastAppliedRevision()).isEqualTo("main@sha1:" + first);

            StackStatus pushed = awaitCommit(stack, git.commit("infra", Map.of("envs/prod/main.tf", word("second"))));
            assertThat(word(pushed)).isEqualTo("second");

            StackStatus idle = awaitCommit(
                    stack,
                    git.commit(
                            "infra",
                            Map.of("README.md", "Notes", "envs/prod/main.tf", "# A comment\n" + word("second"))));
            assertThat(idle.state().serial()).isEqualTo(pushed.state().serial());
            assertThat(idle.history()).isEqualTo(pushed.history());

            git.git("infra", "tag", "v1", first);
            assertThat(stack.patch("source: {git: {ref: {branch: null, tag: v1}}}")
                            .awaitReady()
                            .lastAppliedRevision())
                    .isEqualTo("v1@sha1:" + first);
            String broken = git.commit("infra", Map.of("envs/prod/main.tf", "resource {"));
            StackStatus refused = stack.patch("source: {git: {ref: {tag: null, commit: '" + broken + "'}}}")
                    .await(Reasons.INVALID_CONFIGURATION);
            assertThat(refused.lastAttemptedRevision()).isEqualTo("sha1:" + broken);
            assertThat(refused.lastAppliedRevision()).isEqualTo("v1@sha1:" + first);
            assertThat(word(refused)).isEqualTo("first");
            stack.delete().awaitGone();
        }
    }

    @Test
    void aPlanIsApprovedByACommit(@TempDir Path repositories) {
        try (GitServer git = new GitServer(repositories, WebServer.https())) {
            git.commit("infra", Map.of("main.tf", word("first")));
            git.requirePassword("deploy", "marker");
            stacks.secret("login", Map.of("username", "deploy", "password", "marker"));
            TestStack stack = stacks.create("approved", """
                    source: {git: {url: "%s", secretRef: {name: login}}}
                    applyPolicy: Manual
                    """.formatted(git.url("infra")));
            String id = stack.await(Reasons.APPROVAL_REQUIRED).plan().id();

            String approval = git.commit("infra", Map.of("cluster/stack.yaml", "approvedPlan: " + id));
            assertThat(word(awaitCommit(stack.patch("approvedPlan: '" + id + "'"), approval)))
                    .isEqualTo("first");
        }
    }

    @Test
    void aNewFluxArtifactStartsARun() {
        TestStack stack = stacks.create(
                "flux", "{source: {fluxRef: {kind: GitRepository, name: infra}}, interval: 1h, retryInterval: 1h}");
        stack.await(Reasons.INPUT_MISSING);
        for (String word : List.of("first", "second")) {
            String commit = Archives.digest("SHA-1", word.getBytes(StandardCharsets.UTF_8));
            flux.publish(stacks.namespace(), "infra", "main@sha1:" + commit, Map.of("main.tf", word(word)));
            assertThat(word(awaitCommit(stack, commit))).isEqualTo(word);
        }

        flux.publish(
                stacks.namespace(),
                "GitRepository",
                "infra",
                "main@sha1:0",
                Archives.tarGz(Map.of("main.tf", word("tampered"))),
                "sha256:" + "0".repeat(64));
        StackStatus refused = stack.await(Reasons.SOURCE_FAILED);
        assertThat(TestStack.message(refused)).contains("does not have the digest");
        assertThat(word(refused)).isEqualTo("second");
    }

    @Test
    void aModuleWithAnOverlayKeepsItsVersionAndGoesOnWithTheRegistryDown() {
        mirror.mirror("registry.opentofu.org/hashicorp/null", "3.3.0", Archives.provider("null"));
        TestStack stack;
        try (TestRegistry registry = new TestRegistry()) {
            String inner = registry.module("inner", "1.0.0", Map.of("main.tf", "resource \"null_resource\" \"a\" {}"));
            String call = "module \"inner\" { source = \"%s\" }\n".formatted(inner);
            String source = registry.module("net", "1.0.0", Map.of("main.tf", call + "locals { word = \"first\" }"));
            registry.requireToken("marker");
            stacks.secret("registry", Map.of("token", "marker"));
            stack = stacks.create("module", """
                    source:
                      module: {source: "%s", version: "~> 1.0"}
                      overlay: {outputs.tf: 'output "word" { value = local.word }'}
                    registryTokens: [{host: "%s", secretKeyRef: {name: registry, key: token}}]
                    """.formatted(source, registry.host()));
            assertThat(word(stack.awaitReady())).isEqualTo("first");

            registry.module("net", "1.1.0", Map.of("main.tf", call + "locals { word = \"second\" }"));
            assertThat(stack.check().lastAppliedRevision()).isEqualTo("1.0.0");
            stack.annotate(Annotations.UPGRADE, "now")
                    .await("the upgrade", status -> word(status).equals("second"));
        }
        mirror.close();
        stacks.configMap("words", Map.of("word", "before"));
        TestStack reader = stacks.inline(
                "reader",
                "variable \"word\" {}\noutput \"word\" { value = var.word }",
                "varsFrom: [{configMapRef: {name: words}}]");
        reader.awaitReady();
        operator.restart();

        StackStatus checked = stack.check();
        assertThat(checked.holds(Condition.READY))
                .as("%s", checked.conditions())
                .isTrue();
        stack.patch("source: {overlay: {outputs.tf: 'output \"word\" { value = upper(local.word) }'}}");
        assertThat(word(stack.awaitReady())).isEqualTo("SECOND");

        stacks.configMap("words", Map.of("word", "after"));
        reader.await(
                "a run for an input that changed after the restart",
                status -> word(status).equals("after"));
    }

    @Test
    void aWrongSignatureAndATamperedPackageAreRefused() {
        Map<String, String> environment = new HashMap<>(TestAuthority.INSTANCE.environment());
        environment.put("LOAM_PROVIDER_MIRROR", "");
        try (TestRegistry registry = new TestRegistry();
                var _ = OperatorProcess.start(cluster, environment, "--label-selector=direct")) {
            byte[] genuine = Archives.provider("null");
            registry.provider("null", "3.3.0", genuine, new SigningKey());
            cluster.apply(stacks.namespace(), """
                    apiVersion: loam.dev/v1alpha1
                    kind: Stack
                    metadata: {name: signed, labels: {direct: "yes"}}
                    spec:
                      source:
                        config:
                          terraform: {required_providers: {"null": {source: "%s/acme/null"}}}
                          resource: {null_resource: {a: {}}}
                    """.formatted(registry.host())).succeeded();
            TestStack stack = stacks.stack("signed");
            assertThat(TestStack.message(stack.await(Reasons.SOURCE_FAILED)))
                    .contains("the signature on its checksums is not valid");

            String zip = registry.provider("null", "3.3.0", genuine);
            registry.server().serve(zip, Archives.zip(Map.of("terraform-provider-null", "#!/bin/sh")));
            assertThat(TestStack.message(stack.check())).contains("not the one that its publisher lists");

            registry.server().serve(zip, genuine);
            assertThat(stack.check().state().resources()).isEqualTo(1);
        }
    }

    @Test
    void aLargeRepositoryLeavesInTheClusterOnlyWhatItsDestroyNeeds(@TempDir Path repositories) {
        TestStack stack;
        try (GitServer git = new GitServer(repositories, WebServer.https())) {
            byte[] noise = new byte[3 << 20];
            new Random(1).nextBytes(noise);
            git.commit(
                    "infra",
                    Map.of(
                            "app/bundle.js", Base64.getEncoder().encodeToString(noise),
                            "envs/prod/main.tf", "module \"net\" { source = \"../../modules/net\" }",
                            "scripts/down", "#!/bin/sh\necho the net is down\n",
                            "modules/net/main.tf", """
                    resource "terraform_data" "a" {
                      provisioner "local-exec" {
                        when    = destroy
                        command = "${path.module}/../../scripts/down"
                      }
                    }
                    """));
            stack = stacks.create(
                    "large",
                    "{source: {git: {url: '%s'}, path: envs/prod}, deletionPolicy: Destroy}"
                            .formatted(git.url("infra")));
            stack.awaitReady();
            Secret stored = storedInputs();
            String commit = git.commit("infra", Map.of("app/other.js", "unrelated"));
            assertThat(stack.check().lastAppliedRevision()).endsWith(commit);
            assertThat(storedInputs()).isEqualTo(stored);
            assertThat(cluster.kubectl("get", "secrets", "-n", stacks.namespace(), "-o=json")
                            .out())
                    .hasSizeLessThan(50_000);
        }
        stack.delete().awaitGone();
        assertThat(operator.log()).contains("the net is down");
    }

    private Secret storedInputs() {
        return stacks.client().secrets().inNamespace(stacks.namespace()).list().getItems().stream()
                .filter(secret -> secret.getMetadata().getName().endsWith("-document-inputs"))
                .findAny()
                .orElseThrow();
    }

    private static StackStatus awaitCommit(TestStack stack, String commit) {
        return stack.await(
                "the commit " + commit,
                status ->
                        status.holds(Condition.READY) && ("main@sha1:" + commit).equals(status.lastAppliedRevision()));
    }
}
