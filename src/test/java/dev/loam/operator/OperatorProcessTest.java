package dev.loam.operator;

import static dev.loam.testing.TestStack.message;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.loam.api.Reasons;
import dev.loam.testing.Cleanup;
import dev.loam.testing.Command;
import dev.loam.testing.ControlPlane;
import dev.loam.testing.Http;
import dev.loam.testing.OperatorProcess;
import dev.loam.testing.Stacks;
import dev.loam.testing.TestStack;
import dev.loam.testing.Tools;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** Operators that stop and start, on a control plane that audits their calls. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class OperatorProcessTest {
    private static final String ONE = "resource \"terraform_data\" \"a\" {}\n";

    private static Path audit;
    private static ControlPlane cluster;

    private final Stacks stacks = Stacks.on(cluster);

    @BeforeAll
    static void startControlPlane() throws IOException {
        Path folder = Cleanup.folder("audited");
        audit = folder.resolve("audit.log");
        Path policy = Files.writeString(folder.resolve("policy.yaml"), """
                apiVersion: audit.k8s.io/v1
                kind: Policy
                omitStages: [ResponseStarted, ResponseComplete]
                rules: [{level: Metadata, users: ["system:serviceaccount:loam-system:loam"]}]
                """);
        cluster = ControlPlane.startIn(folder, "--audit-policy-file=" + policy, "--audit-log-path=" + audit);
    }

    @AfterAll
    static void stopControlPlane() {
        cluster.close();
    }

    @Test
    void saysWhyItCannotStartOnAPortThatIsTaken() throws IOException {
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            String address = "127.0.0.1:" + taken.getLocalPort();
            Command operator = Command.run(
                    Cleanup.folder("operator"),
                    Map.of(
                            "KUBECONFIG",
                            OperatorProcess.identity(ControlPlane.shared()).toString()),
                    Tools.loam(),
                    "operator",
                    "--http",
                    address,
                    "--data-dir",
                    "data",
                    "--watch-namespaces",
                    ControlPlane.shared().newNamespace());

            assertThat(operator.exitCode()).isOne();
            assertThat(operator.err()).contains("The operator cannot start on " + address, "Bind");
        }
    }

    @Test
    @Order(1)
    void aRestartSavesTheApplyKeepsPlanIdsAndRunsOnlyWhatChanged() throws IOException {
        try (OperatorProcess operator = start(Map.of("KUBERNETES_REQUEST_RETRY_BACKOFFLIMIT", "1"), stacks)) {
            stacks.configMap("values", Map.of("word", "old"));
            TestStack quiet = stacks.inline(
                    "quiet",
                    ONE + "output \"a\" { value = 1 }",
                    "{interval: 1h, deletionPolicy: Destroy, outputs: {secretName: quiet}}");
            TestStack changed = stacks.inline(
                    "changed",
                    "variable \"word\" {}\noutput \"word\" { value = var.word }",
                    "{interval: 1h, varsFrom: [{configMapRef: {name: values}}]}");
            TestStack held = stacks.inline("held", ONE, "applyPolicy: Manual");
            String id = held.await(Reasons.APPROVAL_REQUIRED).plan().id();
            changed.awaitReady();
            quiet.awaitReady();
            quiet.check();

            int before = calls().size();
            String checked = quiet.check().lastCheckTime();
            assertThat(calls().stream().skip(before))
                    .containsExactly("get secrets/tfstate-default-quiet", "patch stacks/quiet");
            assertThat(operator.metrics())
                    .contains("loam_run_seconds_count{result=\"UpToDate\"}", "loam_changes_total{action=\"create\"")
                    .containsPattern("loam_stack_plan_held\\{stack=\"held\".*} 1.0");
            assertThat(operator.log().lines().filter(line -> line.contains("\"stack\":\"held\"")))
                    .isNotEmpty()
                    .allMatch(line -> line.contains("\"run\":"));

            TestStack cut = stacks.inline("cut", ONE + """
                    resource "terraform_data" "slow" {
                      input = terraform_data.a.id
                      provisioner "local-exec" { command = "test -f tried || { touch tried; sleep 600; }" }
                    }
                    """, "retryInterval: 1h");
            cut.await(
                    "the slow step",
                    status -> status.progress() != null
                            && status.progress().running().contains("terraform_data.slow"));
            operator.stop();
            assertThat(message(cut.status())).contains("The operator is stopping");
            assertThat(cut.state().snapshot().state().objects()).hasSize(2);
            assertThat(stacks.client()
                            .leases()
                            .inNamespace(stacks.namespace())
                            .list()
                            .getItems())
                    .allMatch(lease -> lease.getSpec().getHolderIdentity() == null);

            stacks.configMap("values", Map.of("word", "new"));
            restartWithoutTheApiServer(operator);
            cut.awaitReady();
            changed.await(
                    "the new word",
                    status -> status.outputs().get("word").asText().equals("new"));
            assertThat(quiet.status().lastCheckTime()).isEqualTo(checked);
            assertThat(held.approve()).isEqualTo(id);
            held.awaitReady();
        }
    }

    /** Last, because it takes the CRD away. */
    @Test
    @Order(2)
    void anOperatorWithRightsInOneNamespaceWorksAndDeletingTheCrdDestroysNothing() throws IOException {
        KubernetesClient client = cluster.client();
        Path identity = cluster.kubeconfigFor(stacks.namespace(), "own");
        OperatorProcess.identity(cluster);
        cluster.kubectl(
                        "-n",
                        stacks.namespace(),
                        "create",
                        "rolebinding",
                        "own",
                        "--clusterrole=loam-system:loam",
                        "--serviceaccount=" + stacks.namespace() + ":own")
                .succeeded();
        Stacks other = Stacks.on(cluster);
        assertThatThrownBy(() -> start(Map.of("KUBECONFIG", identity.toString()), other))
                .hasMessageContainingAll("The operator cannot start", "--watch-namespaces", "forbidden");
        try (var _ = start(Map.of("KUBECONFIG", identity.toString()), stacks);
                var _ = start(Map.of(), other)) {
            TestStack destroyed = stacks.inline("destroyed", ONE, "deletionPolicy: Destroy");
            destroyed.awaitReady();
            destroyed.delete().awaitGone();
            assertThat(stacks.secret("tfstate-default-destroyed")).isEmpty();

            List<Stacks> both = List.of(stacks, other);
            both.forEach(namespace ->
                    namespace.inline("kept", ONE, "deletionPolicy: Destroy").awaitReady());
            client.apiextensions()
                    .v1()
                    .customResourceDefinitions()
                    .withName("stacks.loam.dev")
                    .delete();
            for (Stacks namespace : both) {
                await().atMost(Duration.ofMinutes(2))
                        .pollInterval(Duration.ofMillis(500))
                        .until(() -> namespace.stack("kept").get() == null);
                assertThat(namespace.secret("tfstate-default-kept")).isPresent();
            }
        }
    }

    private static void restartWithoutTheApiServer(OperatorProcess operator) {
        cluster.stopApiServer();
        CompletableFuture<Void> restart = CompletableFuture.runAsync(operator::restart, Thread::startVirtualThread);
        try {
            await().atMost(Duration.ofMinutes(2))
                    .pollInterval(Duration.ofMillis(500))
                    .untilAsserted(() -> {
                        assertThat(operator.log()).contains("The API server does not answer");
                        assertThat(Http.answers(operator.url() + "/healthz")).isTrue();
                    });
            assertThat(Http.answers(operator.url() + "/readyz")).isFalse();
        } finally {
            cluster.startApiServer();
        }
        restart.join();
    }

    private static OperatorProcess start(Map<String, String> environment, Stacks served) {
        return OperatorProcess.start(cluster, environment, "--watch-namespaces=" + served.namespace());
    }

    private static List<String> calls() throws IOException {
        return new ObjectMapper()
                .readerFor(JsonNode.class).<JsonNode>readValues(Files.readString(audit)).readAll().stream()
                        .map(call -> call.path("verb").asText() + " "
                                + call.at("/objectRef/resource").asText() + "/"
                                + call.at("/objectRef/name").asText())
                        .toList();
    }
}
