package dev.loam.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.testing.Command;
import dev.loam.testing.ControlPlane;
import dev.loam.testing.Http;
import dev.loam.testing.OperatorProcess;
import dev.loam.testing.Ports;
import dev.loam.testing.Service;
import dev.loam.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ArchiveTest {
    @TempDir
    static Path folder;

    private static String version;
    private static Path home;
    private static String link;

    /** As on another machine, which does not have the JDK that built it. */
    @BeforeAll
    static void unpack() throws IOException {
        version = Files.readString(Tools.PROJECT.resolve("deploy/chart/Chart.yaml"))
                .split("appVersion: ")[1]
                .strip();
        Path place = Files.createDirectory(folder.resolve("a place"));
        Command.run(
                        place,
                        Map.of(),
                        "tar",
                        "-xf",
                        Tools.PROJECT
                                .resolve("target/loam-" + version + ".tar.gz")
                                .toString())
                .succeeded();
        home = place.resolve("loam-" + version);
        Files.writeString(home.resolve("lib/java-home"), folder.resolve("absent") + "\n");
        link = Files.createSymbolicLink(folder.resolve("loam"), folder.relativize(home.resolve("bin/loam")))
                .toString();
    }

    @Test
    void runsThroughALinkWithItsCache() {
        Command command = Command.run(folder, Map.of("LOAM_JAVA_OPTS", "-XX:AOTMode=on"), link, "--version")
                .succeeded();
        assertThat(command.out() + command.err()).isEqualTo("loam " + version + "\n");
    }

    @Test
    void aCommandOnAClusterFindsItsClassesInACache() throws IOException {
        Path log = folder.resolve("classes.log");
        Map<String, String> environment = Map.of(
                "LOAM_JAVA_OPTS",
                "-XX:AOTMode=on -Xlog:class+load:file=" + log,
                "KUBECONFIG",
                ControlPlane.shared().kubeconfig().toString());
        Command command = Command.run(folder, environment, link, "state", "list", "absent");
        assertThat(command.exitCode()).isEqualTo(1);
        assertThat(command.err()).contains("No such Stack");
        assertThat(Files.readAllLines(log))
                .filteredOn(line -> line.matches(".*\\.(ServerHello|Http1xClientConnection|Shelf) .*"))
                .hasSize(3)
                .allMatch(line -> line.endsWith("shared objects file"));
    }

    @Test
    void aCacheThatDoesNotFitIsSilent() throws IOException {
        Path broken = Files.writeString(folder.resolve("broken.aot"), "not a cache");
        Path cache = home.resolve("lib/local.aot");
        Path good = Files.move(cache, folder.resolve("good.aot"));
        try {
            Files.copy(broken, cache);
            Command command = Command.run(folder, Map.of(), link, "--version").succeeded();
            assertThat(command.out() + command.err()).isEqualTo("loam " + version + "\n");
        } finally {
            Files.move(good, cache, java.nio.file.StandardCopyOption.REPLACE_EXISTING);
        }
    }

    @Test
    void isAKubectlPlugin() {
        Map<String, String> path = Map.of("PATH", home.resolve("bin") + ":" + System.getenv("PATH"));
        assertThat(Command.run(folder, path, Tools.program("kubectl"), "loam", "diff", "--help")
                        .succeeded()
                        .out())
                .contains("--namespace");
    }

    @Test
    void saysThatJavaIsTooOld() throws IOException {
        Path java = Files.createDirectories(folder.resolve("old/bin")).resolve("java");
        Files.writeString(java, "#!/bin/sh\necho 'openjdk full version \"17.0.15+6\"' >&2\n");
        Files.setPosixFilePermissions(java, PosixFilePermissions.fromString("rwx------"));
        Command command =
                Command.run(folder, Map.of("JAVA_HOME", folder.resolve("old").toString()), link, "--version");
        assertThat(command.exitCode()).isEqualTo(1);
        assertThat(command.err()).contains("needs Java 25", "17.0.15");
    }

    @Test
    void speaksUtf8InAnyLocaleAndPassesOnOnlyTheUsersVariables() throws IOException {
        Path work = Files.createDirectory(folder.resolve("größe"));
        Files.writeString(work.resolve("main.tf"), """
                variable "word" {}
                variable "my-name" {}
                output "name" { value = var.my-name }
                output "word" { value = var.word }
                resource "terraform_data" "a" {
                  provisioner "local-exec" { command = "env > seen" }
                }
                """);
        assertThat(Command.run(
                                work,
                                Map.of("LANG", "C", "TF_VAR_my-name", "kept"),
                                link,
                                "apply",
                                "--auto-approve",
                                "--var",
                                "word=日本")
                        .succeeded()
                        .out())
                .contains("word = \"日本\"", "name = \"kept\"");
        assertThat(Files.readAllLines(work.resolve("seen")))
                .contains("LANG=C")
                .noneMatch(line -> line.startsWith("LC_ALL") || line.startsWith("_loam"));
    }

    @Test
    void runsTheOperator() {
        String address = "127.0.0.1:" + Ports.free();
        ControlPlane cluster = ControlPlane.shared();
        Map<String, String> environment = Map.of(
                "KUBECONFIG",
                OperatorProcess.identity(cluster).toString(),
                "LOAM_HTTP",
                address,
                "LOAM_DATA_DIR",
                folder.resolve("data").toString(),
                "LOAM_WATCH_NAMESPACES",
                cluster.newNamespace());
        try (Service operator =
                Service.start(folder.resolve("operator.log"), environment, List.of(link, "--no-color", "operator"))) {
            operator.awaitReady(() -> Http.answers("http://" + address + "/readyz"));
            assertThat(operator.handle().info().commandLine().orElseThrow()).contains("-XX:+ExitOnOutOfMemoryError");
            operator.stop();
            assertThat(operator.log().lines()).isNotEmpty().allMatch(line -> line.startsWith("{"));
        }
    }
}
