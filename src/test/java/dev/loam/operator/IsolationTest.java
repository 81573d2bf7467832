package dev.loam.operator;

import static dev.loam.testing.TestStack.message;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertAll;

import dev.loam.api.Condition;
import dev.loam.api.Reasons;
import dev.loam.api.StackStatus;
import dev.loam.kube.StackStates;
import dev.loam.kube.source.StackFolder;
import dev.loam.kube.state.SideDocuments;
import dev.loam.testing.Archives;
import dev.loam.testing.ControlPlane;
import dev.loam.testing.Moto;
import dev.loam.testing.OperatorProcess;
import dev.loam.testing.Stacks;
import dev.loam.testing.TestStack;
import dev.loam.testing.WebServer;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Ordinary Stacks on the real operator, beside marker values that are none of their business. */
class IsolationTest {
    private static final String MARKER = "planted-by-the-test";
    private static final String OUTSIDE = "leads outside the Stack's folder";
    private static final String ONCE = "retryInterval: 1h\ninterval: 1h\n";

    /** Another team's files: a text, a module and a state. */
    private static Path neighbour;

    private static Path cache;

    private final Stacks stacks = Stacks.shared();

    @BeforeAll
    static void plantMarkers() throws IOException {
        TestStack other = Stacks.shared().create("neighbour", """
                source:
                  inline:
                    main.tf: 'output "text" { value = "MARKER" }'
                    private.txt: MARKER
                    other.tfstate: '{"version":4,"serial":1,"lineage":"a","outputs":{"text":{"value":"MARKER","type":"string"}},"resources":[]}'
                """.replace("MARKER", MARKER));
        other.awaitReady();
        neighbour = folderOf(other);
        cache = Files.createDirectories(Stacks.operator().dataDirectory().resolve("cache"));
        Files.writeString(cache.resolve("planted"), MARKER);
    }

    private static Path folderOf(TestStack stack) {
        return new StackFolder(
                        Stacks.operator().dataDirectory(),
                        stack.get().getMetadata().getUid())
                .root();
    }

    /** A variable, {@code paths}, with files that the operator itself can read. */
    private static String forbiddenPaths() {
        return "vars: {paths: ['%s', '/proc/%d/environ', '%s', '../../%s/files/private.txt', '%s']}\n"
                .formatted(
                        OperatorProcess.identity(ControlPlane.shared()),
                        Stacks.operator().handle().pid(),
                        neighbour.resolve("private.txt"),
                        neighbour.getParent().getFileName(),
                        cache.resolve("planted"));
    }

    @Test
    void functionsReadOnlyTheStacksFolder() {
        TestStack stack = stacks.inline("functions", """
                variable "paths" {}
                output "readable" {
                  value = [for path in concat(var.paths, ["main.tf"]) : path if can(filebase64(path)) || can(fileexists(path))]
                }
                output "template" { value = try(templatefile(var.paths[2], {}), "refused") }
                output "listed" { value = try(join(",", fileset(dirname(var.paths[2]), "*")), "refused") }
                """, forbiddenPaths());

        assertThat(stack.awaitReady().outputs())
                .hasToString("{\"listed\":\"refused\",\"readable\":[\"main.tf\"],\"template\":\"refused\"}");
    }

    @Test
    void aProviderReadsAndWritesOnlyTheStacksFolder() throws IOException {
        TestStack stack = stacks.inline("provider", """
                variable "paths" {}
                data "local_file" "read" {
                  for_each = toset(var.paths)
                  filename = each.key
                }
                """, ONCE + forbiddenPaths());
        assertThat(message(verdict(stack)).split("permission denied", -1)).hasSize(6);

        stack.edit("""
                variable "paths" {}
                resource "local_file" "write" {
                  for_each = toset([var.paths[2], var.paths[4], "own.txt"])
                  filename = each.key
                  content  = "changed"
                }
                """);
        assertThat(message(verdict(stack))).contains("permission denied");
        assertThat(folderOf(stack).resolve("own.txt")).hasContent("changed");
        assertMarkersIntact();
    }

    @Test
    void aCommandReadsAndWritesOnlyTheStacksFolder() throws IOException {
        TestStack stack = stacks.inline("command", """
                variable "paths" {}
                resource "terraform_data" "a" {
                  provisioner "local-exec" {
                    command = <<-END
                      for path in ${join(" ", var.paths)} main.tf; do head -c1 $path >/dev/null && echo $path; done > readable.txt
                      for path in ${var.paths[2]} ${var.paths[4]}; do echo changed > $path; chmod 600 $path; rm -f $path; done
                      true
                    END
                  }
                }
                """, forbiddenPaths());

        stack.awaitReady();
        assertThat(folderOf(stack).resolve("readable.txt")).hasContent("main.tf");
        assertMarkersIntact();
    }

    @Test
    void aLinkThatAProviderLeftLeadsNowhere() {
        TestStack stack = stacks.inline("links", """
                data "external" "link" { program = ["sh", "-c", "ln -sfn %s link; echo {}"] }
                """.formatted(neighbour), ONCE);
        stack.awaitReady();
        assertThat(folderOf(stack).resolve("link/private.txt")).hasContent(MARKER);

        for (String configuration : List.of(
                "output \"a\" { value = file(\"link/private.txt\") }",
                "module \"a\" { source = \"./link\" }",
                "module \"a\" { source = \"../../%s/files\" }"
                        .formatted(neighbour.getParent().getFileName()),
                "data \"terraform_remote_state\" \"a\" {\nbackend = \"local\"\nconfig = { path = \"link/other.tfstate\" }\n}")) {
            assertThat(message(verdict(stack.edit(configuration))))
                    .as(configuration)
                    .contains(OUTSIDE);
        }
        assertThat(message(verdict(stack.edit("variable \"a\" {}").patch("varFiles: [link/private.txt]"))))
                .contains(OUTSIDE);
    }

    @Test
    void sourcesThatNameALocalPathAreRefused() {
        List<TestStack> all = List.of(
                stacks.inline("absolute", "module \"a\" { source = \"%s\" }".formatted(neighbour), ONCE),
                stacks.inline("git-module", "module \"a\" { source = \"git::file://%s\" }".formatted(neighbour), ONCE),
                stacks.create("root-module", ONCE + "source: {module: {source: '%s'}}".formatted(neighbour)));

        assertThat(all).allSatisfy(stack -> assertThat(message(verdict(stack))).contains("Local source not allowed"));
    }

    @Test
    void aStackMadeAgainStartsCleanHoweverDeepItsFolderWas() {
        String configuration = """
                data "external" "a" {
                  program = ["sh", "-c", <<-END
                    echo "{\\"found\\": \\"$(cat left $HOME/left 2>/dev/null)\\"}"
                    printf old | tee left > $HOME/left
                    perl -e 'mkdir "d" x 200 and chdir "d" x 200 for 1..30; chmod 0, "."'
                  END
                  ]
                }
                output "found" { value = data.external.a.result.found }
                """;
        TestStack first = stacks.inline("again", configuration, ONCE);
        first.awaitReady();
        Path old = folderOf(first);
        assertThat(old.resolve("left")).hasContent("old");
        first.delete().awaitGone();

        assertThat(stacks.inline("again", configuration, ONCE).awaitReady().outputs())
                .hasToString("{\"found\":\"\"}");
        await().until(() -> !Files.exists(old));
    }

    @Test
    void aNameInAnEditedDocumentDoesNotLeadOutOfTheNamespace() {
        Stacks others = Stacks.shared();
        others.secret("theirs", Map.of("WORD", MARKER));
        stacks.secret("ours", Map.of("WORD", "our-own-word"));
        TestStack stack =
                stacks.inline("edited", """
                resource "terraform_data" "a" {
                  provisioner "local-exec" {
                    when    = destroy
                    command = "echo $WORD | tr a-z A-Z; exit 1"
                  }
                }
                """, ONCE + "deletionPolicy: Destroy\nenvFrom: [{secretRef: {name: ours}}]");
        stack.awaitReady();
        SideDocuments documents =
                StackStates.forReading(stacks.client(), stack.get()).documents();
        String stored = new String(documents.read("inputs").orElseThrow(), StandardCharsets.UTF_8);
        documents.write(
                "inputs",
                stored.replace("\"ours\"", "\"../../" + others.namespace() + "/secrets/theirs\"")
                        .getBytes(StandardCharsets.UTF_8));
        verdict(stack.edit("broken {"));

        String message = message(verdict(stack.delete()));
        stack.patch("deletionPolicy: Retain").awaitGone();
        assertThat(message).doesNotContainIgnoringCase(MARKER).contains("is not the name of an object");
    }

    @Test
    void stacksWithTheSameTextShareNoValues() {
        String configuration = """
                variable "suffix" {}
                terraform {
                  backend "kubernetes" {
                    namespace     = "%s"
                    secret_suffix = var.suffix
                  }
                }
                """.formatted(stacks.namespace());

        stacks.inline("first", configuration, "vars: {suffix: first}").awaitReady();
        assertThat(verdict(stacks.inline("second", configuration, "vars: {suffix: second}"))
                        .holds(Condition.READY))
                .isTrue();
    }

    @Test
    void aStackPastALimitIsRefused() {
        Map<String, String> files = new HashMap<>();
        IntStream.rangeClosed(0, 20_000).forEach(number -> files.put(number + ".txt", ""));
        try (WebServer server = WebServer.http()) {
            TestStack many = stacks.create(
                    "many",
                    ONCE
                            + "source: {module: {source: '%s'}}"
                                    .formatted(server.serve("/many.zip", Archives.zip(files))));
            TestStack large = stacks.inline("large", """
                    resource "terraform_data" "a" {
                      provisioner "local-exec" { command = "truncate -s 5G sparse; sleep 60" }
                    }
                    """, ONCE);
            TestStack patient = stacks.inline("patient", "locals {}", ONCE + "timeout: 25h");
            TestStack loud = stacks.inline("loud", """
                    resource "terraform_data" "a" {
                      provisioner "local-exec" { command = "head -c 300000000 /dev/zero | tr '\\\\0' x; sleep 30" }
                    }
                    """, ONCE);

            assertAll(
                    () -> assertThat(message(verdict(many))).contains("limit of 20000 files"),
                    () -> assertThat(message(verdict(patient))).contains("limit of 24h"),
                    () -> assertThat(TestStack.reason(verdict(loud))).isEqualTo(Reasons.APPLY_FAILED),
                    () -> assertThat(message(loud.status())).contains("printed more than 256 MiB"),
                    () -> assertThat(Stacks.operator()
                                    .log()
                                    .lines()
                                    .filter(line -> line.contains("xxxx"))
                                    .mapToInt(String::length)
                                    .sum())
                            .isLessThan(2 << 20),
                    () -> assertThat(message(verdict(large))).contains("limit of 4096 MiB"),
                    () -> assertThat(folderOf(large)).doesNotExist());
        }
    }

    @Test
    void aStackThatOnlyComputesLetsOthersRunAndEndsInTime() {
        String endless = IntStream.rangeClosed(0, Runtime.getRuntime().availableProcessors())
                .mapToObj(
                        "locals { n%d = [for a in local.r : length([for b in local.r : length([for c in local.r : length([for d in local.r : d if false])])])] }\n"
                                ::formatted)
                .collect(Collectors.joining("", "locals { r = range(1000) }\n", ""));

        assertThat(message(verdict(stacks.inline("busy", endless, ONCE + "timeout: 2s"))))
                .contains("longer than spec.timeout");
    }

    @Test
    void theAwsProviderWorksInTheSandbox() {
        try (Moto moto = Moto.start()) {
            stacks.configMap("aws", moto.environment());
            TestStack stack = stacks.inline(
                    "aws", """
                    provider "aws" {
                    %s
                    }
                    resource "aws_ssm_parameter" "a" {
                      name           = "a"
                      type           = "String"
                      insecure_value = "b"
                    }
                    """.formatted(Moto.PROVIDER_ARGUMENTS), ONCE + "envFrom: [{configMapRef: {name: aws}}]");

            StackStatus status = verdict(stack);
            stack.delete().awaitGone();
            assertThat(message(status)).contains("1 added");
        }
    }

    @Test
    void anAdministratorTurnsOffAMissingSandboxAndCommandsAndListsTheProviders() {
        // The sandbox does not know this system, and the providers' packages still fit it.
        Map<String, String> unsupported = Map.of("JAVA_TOOL_OPTIONS", "-Dos.name=LINUX");
        try (ControlPlane cluster = ControlPlane.start()) {
            Stacks strict = Stacks.on(cluster);
            TestStack listed = strict.inline("listed", "resource \"random_pet\" \"a\" {}");
            try (var _ = OperatorProcess.start(cluster, unsupported)) {
                assertThat(message(verdict(listed))).contains("Linux 5.13 or newer");
                assertThat(listed.state().exists()).isFalse();
            }
            TestStack unlisted = strict.inline("unlisted", "resource \"null_resource\" \"a\" {}");
            TestStack command = strict.inline("command", "module \"a\" { source = \"./a\" }", """
                    source:
                      overlay:
                        a/main.tf: |
                          resource "terraform_data" "a" {
                            provisioner "local-exec" { command = "true" }
                          }
                    """);

            try (var _ = OperatorProcess.start(
                    cluster,
                    unsupported,
                    "--sandbox=false",
                    "--allowed-providers=hashicorp/random",
                    "--local-exec=false")) {
                assertAll(
                        () -> assertThat(message(listed.check())).contains("1 added"),
                        () -> assertThat(message(verdict(unlisted))).contains("Provider not allowed", "hashicorp/null"),
                        () -> assertThat(message(verdict(command)))
                                .contains("local-exec is turned off", "a/main.tf:2"));
            }
        }
    }

    /** Whichever way the run ends, so that a missing guard fails the test at once. */
    static StackStatus verdict(TestStack stack) {
        return stack.await(
                "a verdict",
                status -> status.progress() == null
                        && status.condition(Condition.READY)
                                .filter(ready -> !ready.status().equals(Condition.UNKNOWN))
                                .isPresent());
    }

    private static void assertMarkersIntact() {
        assertThat(List.of(neighbour.resolve("private.txt"), cache.resolve("planted")))
                .allSatisfy(file -> assertThat(file).hasContent(MARKER));
    }
}
