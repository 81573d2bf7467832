package dev.loam.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.testing.Command;
import dev.loam.testing.ControlPlane;
import dev.loam.testing.GitServer;
import dev.loam.testing.Tools;
import dev.loam.testing.WebServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Run with {@code -Dloam.rewrite=true} to render the kustomization's manifests afresh. */
class ManifestsTest {
    private final ControlPlane cluster = ControlPlane.shared();

    @Test
    void theKustomizationIsTheChartWithItsDefaults() throws IOException {
        Path file = Tools.PROJECT.resolve("deploy/operator/manifests.yaml");
        String rendered =
                "# Rendered from deploy/chart with its default values. Change the chart, then run: ./dev test ManifestsTest -Dloam.rewrite=true\n"
                        + Helm.run(cluster, "template loam deploy/chart -n loam-system --set crd=false")
                                .succeeded()
                                .out();
        if (Boolean.getBoolean("loam.rewrite")) {
            Files.writeString(file, rendered);
        }
        assertThat(file).hasContent(rendered);
    }

    @Test
    void theChartsOptionsPassRestrictedPodSecurity(@TempDir Path folder) throws IOException {
        String namespace = cluster.newNamespace();
        cluster.kubectl("label", "namespace", namespace, "pod-security.kubernetes.io/warn=restricted")
                .succeeded();
        Path values = Files.writeString(folder.resolve("values.yaml"), """
                crd: false
                watchNamespaces: [%s, default]
                dataVolumeClaim: caches
                args: ["--label-selector=key in (a, b)"]
                env: [{name: LOAM_WORKERS, value: "8"}]
                volumes: [{name: extra, configMap: {name: extra}}]
                volumeMounts: [{name: extra, mountPath: /etc/extra}]
                imagePullSecrets: [{name: registry}]
                tolerations: [{operator: Exists}]
                """.formatted(namespace));
        String rendered = Helm.run(cluster, "template team deploy/chart -n " + namespace + " -f " + values)
                .succeeded()
                .out();
        assertThat(rendered)
                .doesNotContain("Cluster", "CustomResourceDefinition")
                .contains("claimName: \"caches\"", "type: Recreate", "--watch-namespaces=" + namespace + ",default");
        Path manifests = Files.writeString(folder.resolve("manifests.yaml"), rendered);
        Command applied = cluster.kubectl(
                "apply", "--server-side", "--dry-run=server", "--warnings-as-errors", "-f", manifests.toString());
        assertThat(applied.succeeded().err()).isEmpty();
    }

    @Test
    void theKustomizationBuildsFromAGitAddress(@TempDir Path folder) throws IOException {
        Map<String, String> files = new HashMap<>();
        for (String top : List.of("deploy", "crds")) {
            try (Stream<Path> paths = Files.walk(Tools.PROJECT.resolve(top))) {
                for (Path file : paths.filter(Files::isRegularFile).toList()) {
                    files.put(Tools.PROJECT.relativize(file).toString(), Files.readString(file));
                }
            }
        }
        try (GitServer git = new GitServer(folder, WebServer.http())) {
            git.commit("loam.git", files);
            assertThat(cluster.kubectl("kustomize", git.url("loam.git") + "//deploy?ref=main")
                            .succeeded()
                            .out())
                    .isEqualTo(
                            cluster.kubectl("kustomize", "deploy").succeeded().out());
        }
    }

    @Test
    void replicasCannotShareAVolume() {
        assertThat(Helm.run(cluster, "template loam deploy/chart --set replicas=2,dataVolumeClaim=c")
                        .err())
                .contains("cannot share");
    }
}
