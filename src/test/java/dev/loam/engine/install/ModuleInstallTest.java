package dev.loam.engine.install;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.loam.engine.address.ModulePath;
import dev.loam.engine.diagnostic.DiagnosticException;
import dev.loam.testing.Archives;
import dev.loam.testing.GitServer;
import dev.loam.testing.TestRegistry;
import dev.loam.testing.Tofu;
import dev.loam.testing.WebServer;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ModuleInstallTest {
    private final TestRegistry registry = new TestRegistry();
    private final WebServer web = registry.server();
    private InstallFixture fixture;

    @BeforeEach
    void start(@TempDir Path directory) throws IOException {
        fixture = new InstallFixture(directory);
    }

    @AfterEach
    void stop() {
        registry.close();
    }

    @Test
    void everyKindOfSourceLandsWhereTofuPutsIt() throws IOException {
        Map<String, String> files =
                Map.of("main.tf", "# top\n", "sub/main.tf", "# sub\n", "sub/deep/main.tf", "# deep\n");
        try (GitServer git = new GitServer(fixture.top.resolve("git"), WebServer.http())) {
            String first = git.commit("repo.git", files);
            git.git("repo.git", "tag", "-a", "-m", "One", "v1");
            git.git("repo.git", "branch", "old");
            git.commit("repo.git", Map.of("main.tf", "# moved on\n"));
            String repository = "git::" + git.url("repo.git");
            web.serve("/m.zip", Archives.zip(files));
            web.route("/header", exchange -> {
                exchange.getResponseHeaders().add("X-Terraform-Get", repository + "//sub");
                WebServer.reply(exchange, 200, new byte[0]);
            });
            String published = registry.module("packed", "v1.0.0", files);
            String inBody = registry.moduleAt("body", "1.0.0", "unused");
            registry.json("/modules/acme/body/generic/1.0.0/download", Map.of("location", repository + "//sub?ref=v1"));
            List<String> sources = List.of(
                    published,
                    published + "//sub/deep",
                    inBody,
                    inBody + "//deep",
                    repository,
                    repository + "?ref=v1",
                    repository + "//sub?ref=old&depth=1",
                    repository + "?ref=" + first,
                    repository + "?ref=" + first.substring(0, 8),
                    web.url("/m.zip//sub"),
                    web.serve("/m.tar.xz", Archives.tar("xz", files)),
                    web.serve("/m.tar.bz2", Archives.tar("bzip2", files)),
                    web.serve("/download", Archives.tarGz(files)) + "?archive=tgz",
                    web.serve("/top.tar.gz", Archives.tarGz(Map.of("repo-1/main.tf", "# in one folder\n"))) + "//*",
                    web.url("/header"),
                    web.serve(
                            "/page",
                            "<html><head><meta name=\"terraform-get\" content=\"%s\"></head></html>"
                                    .formatted(web.url("/m.zip"))
                                    .getBytes(StandardCharsets.UTF_8)));
            Path tofu = Files.createDirectory(fixture.top.resolve("tofu"));
            Files.writeString(
                    tofu.resolve("main.tf"),
                    java.util.stream.IntStream.range(0, sources.size())
                            .mapToObj(index ->
                                    "module \"m%d\" { source = \"%s\" }\n".formatted(index, sources.get(index)))
                            .collect(Collectors.joining()));
            Tofu.run(tofu, fixture.environment, "get").succeeded();

            Installation run = fixture.open();
            JsonNode installed = new ObjectMapper()
                    .readTree(tofu.resolve(".terraform/modules/modules.json").toFile())
                    .get("Modules");
            assertThat(installed).hasSize(sources.size() + 1);
            for (JsonNode module : installed) {
                String key = module.get("Key").asText();
                if (!key.isEmpty()) {
                    String source = sources.get(Integer.parseInt(key.substring(1)));
                    String directory = run.fetch(ModulePath.ROOT.child(key), source, Optional.empty());
                    assertThat(directory).as(source).isEqualTo(module.get("Dir").asText());
                    assertThat(fixture.work.resolve(directory + "/main.tf"))
                            .as(source)
                            .hasSameTextualContentAs(tofu.resolve(directory + "/main.tf"));
                }
            }
        }
    }

    @Test
    void sharesALocalFolderWithTofu() throws IOException {
        String source = registry.module("net", "1.0.0", Map.of("main.tf", "# 1", "old.tf", ""));
        Files.writeString(fixture.work.resolve("main.tf"), "module \"m\" { source = \"%s\" }".formatted(source));
        Tofu.run(fixture.work, fixture.environment, "get").succeeded();
        registry.module("net", "2.0.0", Map.of("main.tf", "# 2"));
        fixture.confined = false;
        assertThat(fixture.module(source).resolve("main.tf")).hasContent("# 1");

        assertThat(fixture.module(source, ">= 2").toFile().list()).containsExactly("main.tf");
        assertThat(Tofu.run(fixture.work, "validate", "-no-color").err()).contains("Module not installed");
    }

    @Test
    void aVersionStaysAndNeedsNoRegistry() throws IOException {
        String source = registry.module("net", "1.0.0", Map.of("main.tf", "1", "old.tf", "old"));
        fixture.module(source, "~> 1.0");
        registry.module("net", "1.1.0", Map.of("main.tf", "1.1"));
        registry.module("net", "2.0.0", Map.of("main.tf", "2"));
        fixture.loseDisk();
        assertThat(fixture.module(source, "~> 1.0").resolve("main.tf")).hasContent("1");

        fixture.pins.clear();
        assertThat(fixture.module(source, "~> 1.0").toFile().list()).containsExactly("main.tf");
        assertThat(fixture.module(source, ">= 2").resolve("main.tf")).hasContent("2");
        assertThatThrownBy(() -> fixture.module(source, ">= 3")).hasMessageContainingAll("\">= 3\"", "2.0.0, 1.1.0");

        registry.close();
        Disk.delete(fixture.work.resolve(".terraform"));
        assertThat(fixture.module(source, ">= 2").resolve("main.tf")).hasContent("2");
    }

    @Test
    void aBranchStaysAtItsCommitEvenWhenTheDiskIsLost() throws IOException {
        try (GitServer git = new GitServer(fixture.top.resolve("git"), WebServer.http())) {
            git.commit("repo", Map.of("main.tf", "1"));
            String source = "git::" + git.url("repo") + "?ref=main";
            fixture.module(source);
            git.commit("repo", Map.of("main.tf", "2"));
            fixture.loseDisk();
            assertThat(fixture.module(source).resolve("main.tf")).hasContent("1");
            fixture.pins.clear();
            assertThat(fixture.module(source).resolve("main.tf")).hasContent("2");
        }
    }

    @Test
    void anArchiveThatChangedIsNotTakenSilently() throws IOException {
        String source = web.serve("/m.zip", Archives.zip(Map.of("main.tf", "1")));
        fixture.module(source);
        web.serve("/m.zip", Archives.zip(Map.of("main.tf", "2")));
        assertThat(fixture.module(source).resolve("main.tf")).hasContent("1");
        fixture.loseDisk();
        assertThatThrownBy(() -> fixture.module(source)).hasMessageContaining("Ask for an upgrade");
    }

    @Test
    void anotherRunsPinOpensNoPrivateModule() throws IOException {
        String source = registry.module("net", "1.0.0", Map.of("main.tf", "private"));
        registry.requireToken("marker");
        fixture.tokens = Map.of(registry.host(), "marker");
        fixture.module(source);
        fixture.tokens = Map.of();
        Disk.delete(fixture.work.resolve(".terraform"));
        assertThatThrownBy(() -> fixture.module(source)).hasMessageContaining("status 401");
    }

    @Test
    void restoresWhatAChildChangedAndFollowsNoLinkThatItLeft() throws IOException {
        String source = registry.module("net", "1.0.0", Map.of("main.tf", "one", "run.sh", "#!/bin/sh"));
        Path module = fixture.module(source);
        Files.writeString(module.resolve("main.tf"), "two");
        Files.writeString(module.resolve("built.zip"), "kept");
        fixture.module(source);
        assertThat(module.resolve("main.tf")).hasContent("one");
        assertThat(module.resolve("run.sh")).isExecutable();
        assertThat(module.resolve("built.zip")).exists();

        Path outside = Files.createDirectory(fixture.top.resolve("outside"));
        Disk.delete(fixture.work.resolve(".terraform"));
        Files.createSymbolicLink(fixture.work.resolve(".terraform"), outside);
        assertThat(fixture.module(source).resolve("main.tf")).hasContent("one");
        assertThat(outside).isEmptyDirectory();
    }

    @Test
    void archivesStayInside() {
        List<Map<String, String>> escapes = List.of(
                Map.of("../marker", "x"),
                Map.of("/marker", "x"),
                Map.of("link", "-> " + fixture.top),
                Map.of("a/link", "-> ../.."),
                Map.of("a/here", "-> ..", "link", "-> a/here/.."),
                Map.of("link", "-> link"),
                Map.of("link", "-> a", "link/file", "x"));
        for (Map<String, String> files : escapes) {
            for (String source :
                    List.of(web.serve("/m.zip", Archives.zip(files)), web.serve("/m.tgz", Archives.tarGz(files)))) {
                assertThatThrownBy(() -> fixture.module(source), "%s in %s", files, source)
                        .isExactlyInstanceOf(DiagnosticException.class)
                        .hasMessageContaining("Invalid path");
            }
        }
        String inside = web.serve(
                "/m.tgz", Archives.tarGz(Map.of("./common/é.tf", "shared", "prod/main.tf", "-> ../common/é.tf")));
        assertThat(fixture.module(inside + "//prod").resolve("main.tf"))
                .isSymbolicLink()
                .hasContent("shared");
    }

    @Test
    void refusesWhatPassesALimit() {
        fixture.limits = new Limits(10_000, 3, 0, 1 << 30);
        Map<String, String> large = Map.of("a", "x".repeat(6000), "b", "x".repeat(6000));
        Map<String, String> many = Map.of("a", "", "b", "", "c", "", "d", "");
        for (String source : List.of(
                web.serve("/packed.zip", new byte[10_001]),
                web.serve("/large.zip", Archives.zip(large)),
                web.serve("/large.tgz", Archives.tarGz(large)),
                web.serve("/many.zip", Archives.zip(many)),
                web.serve("/many.tgz", Archives.tarGz(many)))) {
            assertThatThrownBy(() -> fixture.module(source), "%s", source).hasMessageContaining("Source too large");
        }
    }

    @Test
    void onlyTheLocalCommandTakesLocalPaths() throws IOException {
        Path local = Files.createDirectory(fixture.top.resolve("local"));
        Files.writeString(local.resolve("main.tf"), "local");
        for (String source : List.of(
                local.toString(), "file://" + local, "file::" + local, "git::" + local, "git::file://" + local)) {
            assertThatThrownBy(() -> fixture.module(source), "%s", source)
                    .hasMessageContaining("Local source not allowed");
        }
        fixture.confined = false;
        assertThat(fixture.module(local.toString()).resolve("main.tf")).hasContent("local");
        assertThatThrownBy(() -> fixture.module(registry.moduleAt("net", "1.0.0", "git::file://" + local)))
                .hasMessageContaining("Local source not allowed");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            github.com/o/r                        | https://github.com/o/r.git    |    |
            github.com/o/r.git//a/b?ref=v1        | https://github.com/o/r.git    | v1 | a/b
            github.com/o/r/a?ref=x%2Fy            | https://github.com/o/r.git    | x/y| a
            git::bitbucket.org/o/r                | https://bitbucket.org/o/r.git |    |
            git@host.test:o/r.git//a?ref=v1       | git@host.test:o/r.git         | v1 | a
            git::ssh://git@host.test:2222/r//a/./ | ssh://git@host.test:2222/r    |    | a
            """)
    void readsGitShorthands(String source, String url, String ref, String subdirectory) {
        assertThat(ModuleAddress.parse(source))
                .isEqualTo(new ModuleAddress(
                        new ModuleAddress.Git(url, Optional.ofNullable(ref)),
                        Objects.requireNonNullElse(subdirectory, "")));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            s3::https://s3.test/b/m.zip        | through s3
            b.s3.amazonaws.com/m.zip           | through s3
            gcs::https://gcs.test/b/m          | through gcs
            hg::https://hg.test/m              | through hg
            oci://oci.test/m?tag=1             | through oci
            modules/net                        | starts with ./
            a/b/c//../x                        | leads out
            git::https://h.test/r?sshkey=abc   | not sshkey
            """)
    void refusesOtherAddressesByName(String source, String message) {
        assertThatThrownBy(() -> ModuleAddress.parse(source)).hasMessageContaining(message);
    }
}
