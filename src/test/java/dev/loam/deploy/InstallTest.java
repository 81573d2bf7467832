package dev.loam.deploy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.loam.api.Stack;
import dev.loam.engine.state.Snapshot;
import dev.loam.kube.StackStates;
import dev.loam.kube.state.Passphrases;
import dev.loam.kube.state.StateStore;
import dev.loam.kube.state.StateStores;
import dev.loam.testing.ControlPlane;
import dev.loam.testing.Http;
import dev.loam.testing.OperatorProcess;
import dev.loam.testing.Stacks;
import dev.loam.testing.TestStack;
import dev.loam.testing.Tools;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.EnvVar;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Installs by each route, runs the quickstart as the Deployment would, and uninstalls. */
class InstallTest {
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    /** A Stack that went with its namespace, and the state that it had. */
    private record Rescued(Stack stack, Snapshot snapshot) {}

    @Test
    void withKustomize() throws IOException {
        try (ControlPlane cluster = ControlPlane.start().withControllers()) {
            cluster.kubectl("delete", "-k", "crds").succeeded();
            assertThat(cluster.kubectl("apply", "--server-side", "-k", "deploy")
                            .succeeded()
                            .err())
                    .isEmpty();
            Rescued rescued;
            try (OperatorProcess operator = runDeployment(cluster, "loam-system")) {
                Stacks stacks = quickstart(cluster);
                String password =
                        stacks.secret("quickstart-outputs").orElseThrow().get("password");
                assertThat(stacks.secret("web").orElseThrow())
                        .containsEntry("password", password)
                        .containsKeys("tls.crt", "tls.key");

                cluster.kubectl("-n", "quickstart", "delete", "configmap", "web")
                        .succeeded();
                await().pollInterval(Duration.ofSeconds(1))
                        .atMost(PATIENCE)
                        .until(() -> operator.metrics().contains("loam_drift_corrections_total"));
                cluster.kubectl("-n", "quickstart", "get", "configmap", "web").succeeded();
                assertMonitoringUsesRealNames(operator.metrics());

                rescued = rescueAState(cluster);
            }
            assertRolesAggregate(cluster);

            assertThat(cluster.kubectl("delete", "-k", "deploy").err()).contains("kept on purpose");
            // The API server would take a moment to drop a policy that has gone.
            await().during(Duration.ofSeconds(2))
                    .atMost(PATIENCE)
                    .until(() -> cluster.kubectl("delete", "-k", "deploy").err().contains("kept on purpose"));
            assertUninstalledAndNothingLost(cluster, "loam-system", rescued);

            cluster.kubectl(
                            "patch",
                            "-f",
                            "deploy/keep.yaml",
                            "--type=merge",
                            "-p",
                            "{\"metadata\":{\"finalizers\":null}}")
                    .succeeded();
            assertThat(cluster.kubectl(
                                    "get", "validatingadmissionpolicies,validatingadmissionpolicybindings", "-o=name")
                            .out())
                    .isEmpty();
        }
    }

    @Test
    void withHelmAndThenInNamespacedMode() {
        try (ControlPlane cluster = ControlPlane.start().withControllers()) {
            cluster.kubectl("delete", "-k", "crds").succeeded();
            assertThat(Helm.run(cluster, "install loam deploy/chart -n team --create-namespace")
                            .succeeded()
                            .err())
                    .doesNotContainIgnoringCase("warn");
            Rescued rescued;
            try (OperatorProcess operator = runDeployment(cluster, "team")) {
                rescued = rescueAState(cluster);
                operator.stop();
            }

            cluster.kubectl("create", "namespace", "quickstart").succeeded();
            Helm.run(cluster, "upgrade loam deploy/chart -n team --set watchNamespaces={quickstart}")
                    .succeeded();
            assertThat(cluster.kubectl("get", "clusterrolebindings").out()).doesNotContain("loam");
            try (var _ = runDeployment(cluster, "team")) {
                quickstart(cluster);
            }
            Helm.run(cluster, "uninstall loam -n team").succeeded();
            assertUninstalledAndNothingLost(cluster, "team", rescued);
        }
    }

    /** With its arguments and ServiceAccount. Its two variables name a port and a volume of the Pod, so the fixture replaces them. */
    private static OperatorProcess runDeployment(ControlPlane cluster, String namespace) {
        cluster.kubectl("wait", "--for=condition=Established", "crd", "--all").succeeded();
        var pod = cluster.client()
                .apps()
                .deployments()
                .inNamespace(namespace)
                .withName("loam")
                .require()
                .getSpec()
                .getTemplate()
                .getSpec();
        Container container = pod.getContainers().getFirst();
        assertThat(container.getEnv()).extracting(EnvVar::getName).containsExactly("LOAM_HTTP", "LOAM_DATA_DIR");
        assertThat(container.getArgs()).startsWith("operator");
        OperatorProcess operator = OperatorProcess.start(
                cluster,
                Map.of(
                        "KUBECONFIG",
                        cluster.kubeconfigFor(namespace, pod.getServiceAccountName())
                                .toString()),
                container.getArgs().stream().skip(1).toArray(String[]::new));
        assertThat(List.of(container.getStartupProbe(), container.getLivenessProbe(), container.getReadinessProbe()))
                .allMatch(probe ->
                        Http.answers(operator.url() + probe.getHttpGet().getPath()));
        return operator;
    }

    private static Stacks quickstart(ControlPlane cluster) {
        cluster.kubectl("apply", "--server-side", "-k", "examples/quickstart").succeeded();
        Stacks stacks = new Stacks(cluster, "quickstart");
        assertThat(stacks.stack("quickstart").awaitReady().state().resources()).isEqualTo(5);
        return stacks;
    }

    private static void assertMonitoringUsesRealNames(String metrics) throws IOException {
        String dashboard = new ObjectMapper()
                .readTree(Tools.PROJECT
                        .resolve("deploy/monitoring/dashboard.json")
                        .toFile())
                .toString();
        String alerts = Files.readString(Tools.PROJECT.resolve("deploy/monitoring/alerts.yaml"));
        assertThat(Pattern.compile("loam_\\w+")
                        .matcher(dashboard + alerts)
                        .results()
                        .map(MatchResult::group))
                .isNotEmpty()
                .allSatisfy(name -> assertThat(metrics).containsPattern("(?m)^" + name + "[{ ]"));
    }

    private static void assertRolesAggregate(ControlPlane cluster) {
        for (String role : List.of("view", "edit")) {
            cluster.kubectl("create", "rolebinding", role, "--clusterrole=" + role, "--user=" + role)
                    .succeeded();
        }
        cluster.kubectl("auth", "can-i", "list", "stacks", "--as=view").succeeded();
        cluster.kubectl("auth", "can-i", "create", "stacks", "--as=edit").succeeded();
        assertThat(cluster.kubectl("auth", "can-i", "patch", "stacks", "--as=view")
                        .out())
                .startsWith("no");
        assertThat(cluster.kubectl("auth", "can-i", "patch", "stacks", "--subresource=status", "--as=edit")
                        .out())
                .startsWith("no");
    }

    private static Rescued rescueAState(ControlPlane cluster) {
        TestStack stack = Stacks.on(cluster).inline("rescued", "resource \"terraform_data\" \"a\" {}");
        stack.awaitReady();
        Rescued rescued = new Rescued(stack.get(), stack.state().snapshot());
        cluster.kubectl("delete", "namespace", stack.stacks().namespace()).succeeded();
        return rescued;
    }

    private static void assertUninstalledAndNothingLost(ControlPlane cluster, String namespace, Rescued rescued) {
        assertThat(cluster.kubectl("get", "deployments,networkpolicies,roles,rolebindings", "-n", namespace, "-o=name")
                        .out())
                .isEmpty();
        assertThat(cluster.client().namespaces().withName(namespace).require().isMarkedForDeletion())
                .isFalse();
        Stacks stacks = new Stacks(cluster, "quickstart");
        assertThat(stacks.stack("quickstart").get().isMarkedForDeletion()).isFalse();
        assertThat(stacks.stack("quickstart").state().snapshot().state().objects())
                .hasSize(5);
        assertThat(stacks.secret("web")).isPresent();

        cluster.kubectl("create", "namespace", rescued.stack().namespace()).succeeded();
        StateStore store = new StateStores(
                        cluster.client(),
                        new StateStores.Settings(namespace, "test", StateStores.Settings.LOCK_DURATION),
                        (_, _, _) -> true)
                .open(StackStates.spec(rescued.stack(), Passphrases.NONE, Optional.empty()));
        assertThat(store.peek().exists()).isFalse();
        store.restoreKeptCopy();
        assertThat(store.peek().snapshot()).isEqualTo(rescued.snapshot());
    }
}
