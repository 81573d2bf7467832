package dev.loam.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.testing.FluxSources;
import dev.loam.testing.GitServer;
import dev.loam.testing.Stacks;
import dev.loam.testing.Tools;
import dev.loam.testing.WebServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Flux and Argo CD do not run here. The examples' Stacks do, from an artifact and a repository like theirs. */
class GitOpsExamplesTest {
    private static final Map<String, String> REPOSITORY = Map.of(
            "network/main.tf", "output \"id\" { value = \"net-1\" }\n",
            "database/main.tf", "variable \"network_id\" {}\noutput \"place\" { value = \"in ${var.network_id}\" }\n");

    private final Stacks stacks = Stacks.shared();

    @Test
    void flux() throws IOException {
        try (FluxSources flux = new FluxSources(stacks.cluster())) {
            stacks.cluster().defineKind("kustomize.toolkit.fluxcd.io/v1", "Kustomization", "kustomizations");
            stacks.cluster()
                    .kubectl("apply", "-n", stacks.namespace(), "-f", "examples/flux")
                    .succeeded();
            flux.publish(stacks.namespace(), "infra", "main@sha1:0", REPOSITORY);

            assertThat(stacks.stack("database")
                            .awaitReady()
                            .outputs()
                            .path("place")
                            .asText())
                    .isEqualTo("in net-1");
        }
    }

    @Test
    void argoCd(@TempDir Path folder) throws IOException {
        try (GitServer git = new GitServer(folder, WebServer.http())) {
            git.commit("infra", REPOSITORY);
            stacks.cluster().defineKind("argoproj.io/v1alpha1", "Application", "applications");
            stacks.cluster().kubectl("create", "namespace", "argocd").succeeded();
            stacks.cluster()
                    .kubectl("apply", "-f", "examples/argocd/application.yaml")
                    .succeeded();
            String manifest = Files.readString(Tools.PROJECT.resolve("examples/argocd/stacks.yaml"))
                    .replace("https://git.example.com/platform/infra", git.url("infra"));
            assertThat(manifest).doesNotContain("example.com");
            stacks.cluster().apply(stacks.namespace(), manifest).succeeded();
            stacks.stack("network").awaitReady();
            assertThat(stacks.secret("network").orElseThrow()).containsEntry("id", "net-1");
        }
    }
}
