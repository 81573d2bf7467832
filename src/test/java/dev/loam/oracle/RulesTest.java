package dev.loam.oracle;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.loam.engine.cache.Sha256;
import dev.loam.engine.config.Layouts;
import dev.loam.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * Scenarios of one line each, held against what tofu showed: as in {@link CasesTest}, and in the results of checks and the
 * relevant attributes too. A line that {@code rules.json} lacks is recorded.
 */
class RulesTest {
    private static final Path RULES = Tools.PROJECT.resolve("src/test/resources/rules/rules.txt");
    private static final Path RECORDED = RULES.resolveSibling("rules.json");

    @TestFactory
    Stream<DynamicTest> equalToTofu(@TempDir Path scratch) throws IOException {
        List<String> rules = Files.readAllLines(RULES).stream()
                .filter(line -> !line.isBlank() && !line.startsWith("#"))
                .toList();
        ObjectNode expected = (ObjectNode) Facts.JSON.readTree(RECORDED.toFile());
        if (!rules.stream().map(RulesTest::key).allMatch(expected::has)) {
            StringJoiner text = new StringJoiner(",\n", "{\n", "\n}\n");
            for (String rule : rules) {
                if (!expected.has(key(rule))) {
                    JsonNode shown = run(Contender::tofu, rule, scratch.resolve("tofu" + key(rule)));
                    expected.set(key(rule), Expectation.of(shown, shown));
                }
                text.add("\"" + key(rule) + "\":" + expected.get(key(rule)));
            }
            Files.writeString(RECORDED, text.toString());
        }
        return rules.stream()
                .map(rule -> DynamicTest.dynamicTest(
                        key(rule),
                        () -> assertThat(Expectation.differences(
                                        expected.get(key(rule)),
                                        run(Contender::loam, rule, scratch.resolve(key(rule)))))
                                .as("%s", rule)
                                .isEmpty()));
    }

    private static String key(String rule) {
        return Sha256.ofParts(rule).substring(0, 10);
    }

    private static JsonNode run(Contender contender, String rule, Path folder) throws IOException {
        ObjectNode more = Facts.JSON.createObjectNode();
        Contender observed = (directory, step, apply) -> {
            Contender.Outcome outcome = contender.run(directory, step, apply);
            if (outcome.plan().isPresent()) {
                JsonNode plan = Facts.JSON.readTree(outcome.plan().get());
                Path file = directory.resolve("terraform.tfstate");
                JsonNode state = Facts.JSON.readTree(Files.exists(file) ? Files.readString(file) : "");
                ObjectNode seen = more.putObject(step.name());
                putSorted(seen, "checks", plan, "/address/to_display");
                putSorted(seen, "relevant_attributes", plan, "/resource");
                putSorted(seen, "check_results", state, "/config_addr");
            }
            return outcome;
        };
        return Facts.gather(observed, steps(rule), folder, false).json().set("more", more);
    }

    private static void putSorted(ObjectNode into, String field, JsonNode from, String by) {
        from.path(field)
                .valueStream()
                .sorted(Comparator.comparing(item -> item.at(by) + " " + item.path("attribute")))
                .forEach(item -> {
                    if (item.path("objects") instanceof ArrayNode objects) {
                        List<JsonNode> sorted = objects.valueStream()
                                .sorted(Comparator.comparing(
                                        object -> object.get("object_addr").asText()))
                                .toList();
                        objects.removeAll().addAll(sorted);
                    }
                    into.withArrayProperty(field).add(item);
                });
    }

    private static List<Step> steps(String rule) {
        List<Step> steps = new ArrayList<>();
        String layout = "";
        for (String written : rule.split(" ==> ", -1)) {
            List<String> options = Stream.of(written.split(" ", -1))
                    .takeWhile(word -> word.startsWith("-"))
                    .toList();
            String rest = written.substring(String.join(" ", options).length()).strip();
            layout = rest.equals("same") ? layout : rest;
            steps.add(Step.of("step " + (steps.size() + 1), Layouts.files(layout), options));
        }
        return steps;
    }
}
