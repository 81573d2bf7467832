package dev.loam.kube.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loam.api.Stack;
import dev.loam.engine.address.ModulePath;
import dev.loam.engine.diagnostic.Cancellation;
import dev.loam.engine.diagnostic.DiagnosticException;
import dev.loam.engine.files.Folder;
import dev.loam.engine.install.InstallException;
import dev.loam.engine.install.Installer;
import dev.loam.testing.Archives;
import dev.loam.testing.ControlPlane;
import dev.loam.testing.FluxSources;
import dev.loam.testing.GitServer;
import dev.loam.testing.TestAuthority;
import dev.loam.testing.TestRegistry;
import dev.loam.testing.WebServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StackSourcesTest {
    private static ControlPlane cluster;
    private static FluxSources flux;

    private final String namespace = cluster.newNamespace();
    private Path data;
    private Installer installer;
    private Map<String, String> pins = Map.of();

    @BeforeAll
    static void startCluster() {
        cluster = ControlPlane.shared();
        flux = new FluxSources(cluster);
    }

    @AfterAll
    static void stop() {
        flux.close();
    }

    @BeforeEach
    void start(@TempDir Path directory) {
        data = directory;
        installer = new Installer(new Installer.Settings(
                data.resolve("cache"),
                Optional.empty(),
                true,
                TestAuthority.INSTANCE.environment(),
                dev.loam.engine.install.Limits.DEFAULT));
    }

    private FetchedSource fetch(String spec) {
        Stack stack = cluster.client()
                .getKubernetesSerialization()
                .unmarshal(
                        "apiVersion: loam.dev/v1alpha1\nkind: Stack\nmetadata: {name: s, namespace: %s}\nspec:\n%s"
                                .formatted(namespace, spec.indent(2)),
                        Stack.class);
        return new StackSources(cluster.client(), installer).fetch(stack, Map.of(), pins, new Cancellation());
    }

    private Folder lay(FetchedSource source) {
        return new StackFolder(data, "uid").lay(source.files());
    }

    private void create(String kind, String name, String fields) {
        cluster.client()
                .resource("apiVersion: v1\nkind: %s\nmetadata: {name: %s}\n%s".formatted(kind, name, fields))
                .inNamespace(namespace)
                .forceConflicts()
                .serverSideApply();
    }

    @Test
    void overlayAndFilesFromLandInTheRootModule() throws IOException {
        create("Secret", "cloud", "stringData: {key.json: marker}");
        create("ConfigMap", "data", "data: {run.sh: '#!/bin/sh'}\nbinaryData: {blob: AP8=}");
        String spec = """
                source:
                  inline: {envs/prod/main.tf: main, envs/prod/providers.tf: old, modules/net/main.tf: net}
                  path: ./envs/prod/
                  overlay: {providers.tf: new}
                filesFrom:
                  - {secretRef: {name: cloud}, path: credentials}
                  - configMapRef: {name: data}
                  - secretRef: {name: absent, optional: true}
                """;
        FetchedSource source = fetch(spec);
        Path root = lay(source).workingDirectory();
        assertThat(source.files().rootPath()).isEqualTo("envs/prod");
        assertThat(root.resolve("providers.tf")).hasContent("new");
        assertThat(root.resolve("../../modules/net/main.tf")).hasContent("net");
        assertThat(root.resolve("blob")).hasBinaryContent(new byte[] {0, -1});
        assertThat(Files.getPosixFilePermissions(root.resolve("credentials/key.json")))
                .isEqualTo(PosixFilePermissions.fromString("rw-------"));
        assertThat(source.secrets()).containsExactly("marker");

        create("Secret", "cloud", "stringData: {key.json: rotated}");
        FetchedSource rotated = fetch(spec);
        assertThat(rotated.digest()).isNotEqualTo(source.digest());
        assertThat(rotated.revision()).isEqualTo(source.revision());
    }

    @Test
    void configAndAConfigMapBecomeFiles() throws IOException {
        Path root = lay(fetch("source: {config: {output: {n: {value: 3}}}}")).workingDirectory();
        assertThat(root.resolve("main.tf.json"))
                .content()
                .isEqualToIgnoringWhitespace("{\"output\":{\"n\":{\"value\":3}}}");
        create("ConfigMap", "net", "data: {main.tf: text, run.sh: '#!/bin/sh'}");
        lay(fetch("source: {configMapRef: {name: net}}"));
        assertThat(root.toFile().list()).containsExactlyInAnyOrder("main.tf", "run.sh");
        assertThat(root.resolve("run.sh")).isExecutable();
    }

    @Test
    void eachFailureIsOfItsKind() {
        for (String spec : List.of(
                "source: {configMapRef: {name: absent}}",
                "source: {fluxRef: {kind: Bucket, name: absent}}",
                "source: {git: {url: 'http://127.0.0.1:1/r', secretRef: {name: absent}}}",
                "source: {inline: {a.tf: ''}}\nfilesFrom: [secretRef: {name: absent}]")) {
            assertThatThrownBy(() -> fetch(spec), "%s", spec)
                    .isInstanceOf(MissingInputException.class)
                    .hasMessageContaining("absent");
        }
        for (String spec : List.of(
                "source: {inline: {../a.tf: ''}}",
                "source: {inline: {/a.tf: ''}}",
                "source: {inline: {a: '', a/b.tf: ''}}",
                "source: {inline: {a.tf: ''}, path: typo}",
                "source: {inline: {a.tf: ''}, path: ..}",
                "source: {inline: {a.tf: ''}, overlay: {../b.tf: ''}}",
                "source: {git: {url: '" + data + "'}}",
                "source: {module: {source: '" + data + "'}}",
                "source: {module: {source: ./here}}")) {
            assertThatThrownBy(() -> fetch(spec), "%s", spec).isExactlyInstanceOf(DiagnosticException.class);
        }
        flux.apply(namespace, "Bucket", "new", "spec: {bucketName: b}");
        assertThatThrownBy(() -> fetch("source: {fluxRef: {kind: Bucket, name: new}}"))
                .isInstanceOf(InstallException.class)
                .hasMessageContaining("no artifact");
    }

    @Test
    void aFluxArtifactIsCheckedWithEachAlgorithmAndDownloadedOnce() {
        byte[] archive = Archives.tarGz(Map.of("main.tf", "flux"));
        String spec = "source: {fluxRef: {kind: OCIRepository, name: infra}}";
        for (String digest : List.of(
                "sha256:" + Archives.digest("SHA-256", archive),
                "sha384:" + Archives.digest("SHA-384", archive),
                "sha512:" + Archives.digest("SHA-512", archive),
                "blake3:" + HexFormat.of().formatHex(org.apache.commons.codec.digest.Blake3.hash(archive)))) {
            flux.publish(namespace, "OCIRepository", "infra", "v1@sha256:0", archive, digest);
            int before = flux.server().requests().size();
            assertThat(fetch(spec).revision()).isEqualTo("v1@sha256:0");
            assertThat(lay(fetch(spec)).workingDirectory().resolve("main.tf")).hasContent("flux");
            assertThat(flux.server().requests()).hasSize(before + 1);
        }
        byte[] tampered = Archives.tarGz(Map.of("main.tf", "tampered"));
        flux.publish(
                namespace, "OCIRepository", "infra", "v2", tampered, "sha256:" + Archives.digest("SHA-256", archive));
        assertThatThrownBy(() -> fetch(spec))
                .isInstanceOf(InstallException.class)
                .hasMessageContaining("does not have the digest")
                .hasMessageNotContaining(Archives.digest("SHA-256", tampered));
    }

    @Test
    void aGitSecretServesTheSourceAndItsModules() {
        try (GitServer git = new GitServer(data.resolve("git"), WebServer.https())) {
            String commit = git.commit("infra", Map.of("main.tf", "root"));
            git.commit("modules", Map.of("main.tf", "module"));
            git.requirePassword("deploy", "marker");
            create("Secret", "git", "stringData: {username: deploy, password: marker}");
            String repository = "{url: '%s', secretRef: {name: git}}".formatted(git.url("infra"));
            flux.apply(namespace, "GitRepository", "infra", "spec: " + repository);
            flux.publish(namespace, "infra", "main@sha1:" + commit, Map.of("main.tf", "root"));

            for (String spec : List.of(
                    "source: {git: " + repository + "}", "source: {fluxRef: {kind: GitRepository, name: infra}}")) {
                FetchedSource source = fetch(spec);
                Folder folder = lay(source);
                String module = installer
                        .open(new Installer.Request(folder, source.tokens(), Map.of(), new Cancellation()))
                        .fetch(ModulePath.ROOT.child("m"), "git::" + git.url("modules"), Optional.empty());
                assertThat(source.revision()).isEqualTo("main@sha1:" + commit);
                assertThat(source.secrets()).containsExactly("marker");
                assertThat(folder.workingDirectory().resolve(module + "/main.tf"))
                        .hasContent("module");
            }
        }
    }

    @Test
    void aModuleSourceKeepsItsVersion() {
        try (TestRegistry registry = new TestRegistry()) {
            String address = registry.module("net", "1.0.0", Map.of("main.tf", "top", "modules/peer/main.tf", "peer"));
            String spec = "source: {module: {source: '%s//modules', version: '~> 1.0'}, path: peer}".formatted(address);
            pins = fetch(spec).pins();
            registry.module("net", "1.1.0", Map.of("modules/peer/main.tf", "newer"));
            assertThat(lay(fetch(spec)).workingDirectory().resolve("main.tf")).hasContent("peer");
            pins = Map.of();
            assertThat(fetch(spec).revision()).isEqualTo("1.1.0");
        }
    }
}
