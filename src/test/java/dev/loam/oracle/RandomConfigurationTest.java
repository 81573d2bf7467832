package dev.loam.oracle;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Seeded module trees and edit sequences give tofu's verdicts, plans and states. {@code -Dseeds=7,100-200} runs other seeds. */
class RandomConfigurationTest {
    @TestFactory
    Stream<DynamicTest> equalToTofu(@TempDir Path scratch) {
        String seeds = System.getProperty("seeds", "1-30");
        return Stream.of(seeds.split(","))
                .map(range -> range.split("-"))
                .flatMapToInt(range ->
                        IntStream.rangeClosed(Integer.parseInt(range[0]), Integer.parseInt(range[range.length - 1])))
                .mapToObj(seed -> DynamicTest.dynamicTest("seed " + seed, () -> {
                    List<Step> steps = new RandomConfiguration(seed).steps(4);
                    Facts tofu = Facts.gather(Contender::tofu, steps, scratch.resolve("tofu" + seed), false);
                    Facts loam = Facts.gather(Contender::loam, steps, scratch.resolve("loam" + seed), false);
                    // With a target, tofu's apply skips planned changes that reach it only through an unchanged
                    // resource.
                    if (steps.getLast().values("-target").findAny().isPresent()) {
                        Stream.of(tofu, loam)
                                .forEach(facts -> facts.json()
                                        .withObjectProperty(steps.getLast().name())
                                        .remove("state"));
                    }
                    assertThat(Expectation.differences(Expectation.of(tofu.json(), tofu.json()), loam.json()))
                            .as(
                                    "%s",
                                    steps.stream()
                                            .map(step -> "%s %s %s %s"
                                                    .formatted(
                                                            step.name(),
                                                            step.options(),
                                                            tofu.error(step),
                                                            loam.error(step)))
                                            .toList())
                            .isEmpty();
                }));
    }
}
