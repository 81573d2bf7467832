package dev.loam.engine.eval;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.loam.api.Reasons;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.DiagnosticException;
import dev.loam.engine.hcl.Limits;
import dev.loam.engine.plan.PlanOptions;
import dev.loam.engine.run.Run;
import dev.loam.engine.state.Snapshot;
import dev.loam.engine.value.Memory;
import dev.loam.engine.value.Meter;
import dev.loam.operator.report.Outcome;
import dev.loam.operator.report.RunFailure;
import dev.loam.oracle.LocalEngine;
import dev.loam.testing.Command;
import dev.loam.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Plans in a process whose heap is a sixth of the operator's. */
class MemoryTest {
    private static final String REFUSED = "The configuration needs too much memory";
    private static final String TEXT = "locals { s0 = format(\"%1000000s\", \"x\") }\n";
    private static final String THOUSAND = "[" + "1,".repeat(1000) + "]";

    private static final Map<String, String> GREEDY = Map.ofEntries(
            Map.entry("many locals", locals(2000, "a%1$d = \"${local.s0}%1$d\"")),
            Map.entry("long keys", locals(1, "a = { for i in range(1000) : \"${local.s0}${i}\" => upper(local.s0) }")),
            Map.entry(
                    "nested loops",
                    locals(20, "a%d = [for a in range(1000) : [for b in range(1000) : { x = a + b }]]")),
            Map.entry("a product", locals(1, "a = setproduct(range(1000), range(1000))")),
            Map.entry("join", locals(12, "s%2$d = join(\"\", [local.s%1$d, local.s%1$d])")),
            Map.entry("base64", locals(30, "s%2$d = base64encode(local.s%1$d)")),
            Map.entry("replace", locals(1, "a = replace(local.s0, \" \", \"" + "世".repeat(90) + "\")")),
            Map.entry("format in try", locals(1, "a = try(format(\"%%90000000s\", \"世\"), 1)")),
            Map.entry(
                    "a template in can",
                    locals(1, "a = can(templatestring(\"$${[for i in range(999) : upper(s)]}\", { s = local.s0 }))")),
            Map.entry("decoding", locals(1, "a = jsondecode(\"[${replace(local.s0, \" \", \"[],[],\")}1]\")")),
            Map.entry("shared parts in an output", TEXT + "output \"o\" { value = [for i in range(400) : local.s0] }"),
            Map.entry(
                    "one value in many instances",
                    TEXT + "resource \"terraform_data\" \"a\" {\ncount = 2000\ninput = local.s0\n}"),
            Map.entry("many instances", "resource \"terraform_data\" \"a\" { count = 199000 }"),
            Map.entry(
                    "a default",
                    "variable \"v\" { default = [for a in %1$s : [for b in %1$s : [a + b]]] }".formatted(THOUSAND)),
            Map.entry("a long file", "locals { a = [" + "1,".repeat(3_000_000) + "] }"));

    /** Each instance makes and drops far more than it keeps, and all share one large value. */
    private static final String ORDINARY = TEXT + """
            locals { ids = terraform_data.a[*].id }
            resource "terraform_data" "a" {
              count = 5000
              input = { name = "n-${count.index}", tags = merge({ a = "b", c = "d" }, { e = count.index }) }
            }
            resource "terraform_data" "b" {
              count = 5000
              input = [element(local.ids, count.index), length(range(1000)), lookup({ text = local.s0 }, "text") == ""]
            }
            """;

    private static String locals(int count, String pattern) {
        return IntStream.range(0, count)
                .mapToObj(index -> pattern.formatted(index, index + 1))
                .collect(Collectors.joining("\n", TEXT + "locals {\n", "\n}\n"));
    }

    @Test
    void aGreedyConfigurationIsRefusedAndTheProcessGoesOn(@TempDir Path folder) throws IOException {
        Map<String, String> configurations = new LinkedHashMap<>(GREEDY);
        configurations.put("ordinary", ORDINARY);
        List<String> line = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx128m",
                "-XX:+ExitOnOutOfMemoryError",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                MemoryTest.class.getName()));
        for (Map.Entry<String, String> configuration : configurations.entrySet()) {
            Path root = Files.createDirectory(folder.resolve(configuration.getKey()));
            Files.writeString(root.resolve("main.tf"), configuration.getValue());
            line.add(root.toString());
        }
        assertThat(Command.run(Tools.PROJECT, Map.of(), line).succeeded().out().lines())
                .containsExactlyElementsOf(configurations.keySet().stream()
                        .map(name -> name + ": " + (GREEDY.containsKey(name) ? List.of(REFUSED) : "10000 changes"))
                        .toList());
    }

    @Test
    void passesShareHalfOfTheHeapAndASmallOneAlwaysGoesOn(@TempDir Path folder) {
        Command.run(
                        folder,
                        Map.of(),
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        Sharing.class.getName())
                .succeeded();
    }

    /** In a process of its own, since the other tests' passes would be refused too. */
    static final class Sharing {
        private Sharing() {}

        public static void main(String[] arguments) {
            long heap = Runtime.getRuntime().maxMemory();
            try (Memory first = new Memory();
                    Memory second = new Memory();
                    Memory small = new Memory()) {
                first.add(heap * 3 / 10);
                first.check();
                second.add(heap * 3 / 10);
                assertThatThrownBy(second::check).hasMessageContaining("other runs");
                small.add(heap / 100);
                small.check();
                assertThat(failureOfALoad(heap / 10).needsPerson()).isFalse();
            }
            try (Memory later = new Memory()) {
                later.add(heap * 3 / 10);
                later.check();
            }
            assertThat(failureOfALoad(heap / 2).needsPerson()).isTrue();
        }

        private static Outcome.Failed failureOfALoad(long bytes) {
            return catchThrowableOfType(
                            RunFailure.class,
                            () -> RunFailure.during(
                                    Reasons.INVALID_CONFIGURATION,
                                    () -> Limits.measured(() -> {
                                        Meter.spend(bytes);
                                        return "loaded";
                                    })))
                    .outcome();
        }
    }

    public static void main(String[] roots) {
        for (String root : roots) {
            String outcome;
            try (Run run = LocalEngine.open(Path.of(root))) {
                outcome = run.plan(Snapshot.NONE, PlanOptions.of(PlanOptions.Mode.NORMAL))
                                .changes()
                                .size() + " changes";
            } catch (DiagnosticException failure) {
                outcome = failure.diagnostics().stream()
                        .map(Diagnostic::summary)
                        .distinct()
                        .toList()
                        .toString();
            }
            System.out.println(Path.of(root).getFileName() + ": " + outcome);
        }
        System.exit(0);
    }
}
