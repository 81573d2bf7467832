package dev.loam.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.testing.Archives;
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
            byte[] archive = Archives.tarGz(REPOSITORY);
            flux.publish(
                    stacks.namespace(),
                    "GitRepository",
                    "infra",
                    "main@sha1:0",
                    archive,
                    "sha256:" + Archives.digest("SHA-256", archive));
            stacks.cluster()
                    .kubectl(
                            "apply",
                            "-n",
                            stacks.namespace(),
                            "-f",
                            "examples/flux/access.yaml",
                            "-f",
                            "examples/flux/stacks.yaml")
                    .succeeded();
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
            String manifest = Files.readString(Tools.PROJECT.resolve("examples/argocd/stacks.yaml"))
                    .replace("https://git.example.com/platform/infra", git.url("infra"));
            assertThat(manifest).doesNotContain("example.com");
            stacks.cluster().apply(stacks.namespace(), manifest).succeeded();
            stacks.stack("network").awaitReady();
            assertThat(stacks.secret("network").orElseThrow()).containsEntry("id", "net-1");
        }
    }
}
