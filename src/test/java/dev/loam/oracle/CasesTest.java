package dev.loam.oracle;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.loam.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs each case under {@code src/test/resources/cases}, and holds it against what tofu showed. That is kept in the case's
 * {@code tofu.json}, which is recorded again when it is missing. {@code -Dcases=REGEX} picks cases by their path.
 */
class CasesTest {
    private static final Path CASES = Tools.PROJECT.resolve("src/test/resources/cases");

    @TestFactory
    Stream<DynamicTest> equalToTofu(@TempDir Path scratch) throws IOException {
        try (Stream<Path> paths = Files.walk(CASES, 2)) {
            return paths
                    .filter(path -> Files.isDirectory(path.resolve("1")))
                    .map(CASES::relativize)
                    .map(Path::toString)
                    .sorted()
                    .filter(name -> java.util.regex.Pattern.compile(System.getProperty("cases", ""))
                            .matcher(name)
                            .find())
                    .toList()
                    .stream()
                    .map(name ->
                            DynamicTest.dynamicTest(name, () -> check(CASES.resolve(name), scratch.resolve(name))));
        }
    }

    private static void check(Path scenario, Path scratch) throws IOException {
        List<Step> steps = Step.read(scenario);
        Path recorded = scenario.resolve("tofu.json");
        if (!Files.exists(recorded)) {
            JsonNode expected = Expectation.of(
                    run(Contender::tofu, steps, scratch.resolve("first")).json(),
                    run(Contender::tofu, steps, scratch.resolve("second")).json());
            Files.writeString(
                    recorded,
                    expected.propertyStream()
                            .map(step -> "\"" + step.getKey() + "\":" + step.getValue())
                            .collect(Collectors.joining(",\n", "{\n", "\n}\n")));
        }
        Facts facts = run(Contender::loam, steps, scratch.resolve("loam"));
        assertThat(Expectation.differences(Facts.JSON.readTree(recorded.toFile()), facts.json()))
                .as(scenario.getFileName().toString())
                .isEmpty();
    }

    private static Facts run(Contender contender, List<Step> steps, Path folder) throws IOException {
        Facts facts = Facts.gather(contender, steps, folder, true);
        for (Step step : steps) {
            String description = "%s, %s: %s".formatted(folder, step.name(), facts.error(step));
            assertThat(facts.json().get(step.name()).get("failed in").textValue())
                    .as("%s", description)
                    .isEqualTo(step.failure().map(Step.Failure::phase).orElse(null));
            step.failure()
                    .ifPresent(failure ->
                            assertThat(facts.error(step)).as("%s", description).containsPattern(failure.pattern()));
        }
        return facts;
    }
}
