package dev.loam.engine.value;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.engine.config.ConfigLoader;
import dev.loam.engine.diagnostic.Cancellation;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.DiagnosticException;
import dev.loam.engine.diagnostic.Diagnostics;
import dev.loam.engine.files.Folder;
import dev.loam.engine.function.Functions;
import dev.loam.testing.Tofu;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each result must be in tofu's state byte for byte, with its type. */
class ValuesAgainstTofuTest {
    private static final long SEED = Long.getLong("seed", 3);

    @TempDir
    Path directory;

    private final Samples samples = new Samples(SEED);

    @Test
    void variablesConvertAlike() throws IOException {
        Map<String, String> blocks = new LinkedHashMap<>();
        for (int index = 0; index < 600; index++) {
            Type shape = samples.type(3, true);
            blocks.put(
                    "v" + index,
                    "variable \"v%d\" {\ntype = %s\ndefault = %s\n}\n"
                            .formatted(index, samples.constraint(shape), samples.literal(shape)));
        }
        Set<String> refusedByTofu = refusedByTofu(blocks);
        Set<String> refused = new HashSet<>();
        try {
            load();
        } catch (DiagnosticException failure) {
            failure.diagnostics().stream()
                    .filter(Diagnostic::isError)
                    .forEach(error ->
                            refused.add("v" + (error.subject().orElseThrow().line() - 1) / 4));
        }
        assertThat(blocks.keySet().stream()
                        .filter(name -> refused.contains(name) != refusedByTofu.contains(name))
                        .map(name -> (refused.contains(name) ? "refused " : "accepted ") + blocks.get(name)))
                .isEmpty();
        assertThat(refused).hasSizeBetween(30, 300);

        blocks.keySet().removeAll(refused);
        blocks.replaceAll((name, block) -> block + "output \"%s\" { value = [var.%s] }\n".formatted(name, name));
        Files.writeString(directory.resolve("main.tf"), String.join("", blocks.values()));
        assertStored(load().variables().resolve(new Diagnostics()), blocks);
    }

    @Test
    void typesUnifyAlike() throws IOException {
        assertEvaluateAlike(() -> {
            Type shape = samples.type(3, true);
            return "true ? " + collections(shape) + " : " + collections(shape);
        });
    }

    @Test
    void arithmeticGivesTheSameDigits() throws IOException {
        assertEvaluateAlike(() -> "tostring(" + arithmetic(3) + ")");
    }

    private String collections(Type shape) {
        String literal = samples.literal(shape);
        String function = literal.startsWith("[")
                ? samples.pick(List.of("", "tolist", "toset"))
                : literal.startsWith("{") ? samples.pick(List.of("", "tomap")) : "";
        return "try(" + function + "(" + literal + "), null)";
    }

    private String arithmetic(int depth) {
        if (depth == 0) {
            return samples.pick(List.of(
                    "0",
                    "3",
                    "7",
                    "0.1",
                    "2.5",
                    "1e40",
                    "1e-40",
                    "9223372036854775807",
                    "length([1, 2, 3])",
                    "parseint(\"7fffffffffffffff\", 16)",
                    "pow(2, 64)",
                    "pow(0.1, 1)"));
        }
        String operation = arithmetic(depth - 1)
                + samples.pick(List.of(" + ", " - ", " * ", " / ", " % "))
                + arithmetic(samples.pick(List.of(0, depth - 1)));
        return samples.pick(List.of("", "", "", "-", "floor", "ceil")) + "(" + operation + ")";
    }

    private void assertEvaluateAlike(Supplier<String> generator) throws IOException {
        Functions functions = new Functions(new Functions.Context(
                Folder.unconfined(directory), false, Optional.empty(), Optional.empty(), new Cancellation()));
        Map<String, String> blocks = new LinkedHashMap<>();
        Map<String, Value> results = new HashMap<>();
        for (int index = 0; index < 600; index++) {
            String expression = "try(" + generator.get() + ", \"fails\")";
            blocks.put("v" + index, "output \"v%d\" { value = [%s] }\n".formatted(index, expression));
            results.put("v" + index, Literals.evaluate(expression, functions::find));
        }
        Files.writeString(directory.resolve("main.tf"), String.join("", blocks.values()));
        assertStored(results, blocks);
    }

    private Set<String> refusedByTofu(Map<String, String> blocks) throws IOException {
        Files.writeString(directory.resolve("main.tf"), String.join("", blocks.values()));
        Value report =
                ValueJson.decodeUntyped(Tofu.run(directory, "validate", "-json").out());
        ValuePath line = ValuePath.ROOT.attribute("range").attribute("start").attribute("line");
        return ((Sequence) ((Mapping) report).get("diagnostics"))
                .elements().stream()
                        .filter(found -> ((Mapping) found).get("severity").equals(Value.of("error")))
                        .map(error -> "v"
                                + (Integer.parseInt(line.find(error)
                                                        .orElseThrow()
                                                        .toString())
                                                - 1)
                                        / 4)
                        .collect(Collectors.toSet());
    }

    private void assertStored(Map<String, Value> results, Map<String, String> sources) throws IOException {
        Tofu.run(directory, "apply", "-auto-approve", "-no-color").succeeded();
        String state = Files.readString(directory.resolve("terraform.tfstate"));
        List<String> differences = new ArrayList<>();
        results.forEach((name, result) -> {
            String key = "\"" + name + "\":";
            String ours = ValueJson.encode(Value.tuple(List.of(result)), Type.DYNAMIC);
            int start = state.indexOf(key) + key.length();
            if (!state.startsWith(ours, start)) {
                differences.add("%n%sloam %s%ntofu %s"
                        .formatted(
                                sources.get(name),
                                ours,
                                state.substring(start, Math.min(state.length(), start + ours.length() + 30))));
            }
        });
        assertThat(results).hasSameSizeAs(sources);
        assertThat(differences).isEmpty();
    }

    private ConfigLoader.Loaded load() {
        return new ConfigLoader()
                .load(new ConfigLoader.Request(
                        Folder.unconfined(directory),
                        "default",
                        List.of(),
                        List.of(),
                        (_, source, _) -> source,
                        new Cancellation()));
    }
}
