package dev.loam.engine.render;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.loam.engine.diagnostic.Cancellation;
import dev.loam.engine.diagnostic.Diagnostics;
import dev.loam.engine.files.Folder;
import dev.loam.engine.install.Limits;
import dev.loam.engine.plan.Plan;
import dev.loam.engine.plan.PlanOptions;
import dev.loam.engine.process.ChildContext;
import dev.loam.engine.process.Launcher;
import dev.loam.engine.run.Engine;
import dev.loam.engine.run.Run;
import dev.loam.engine.run.RunInputs;
import dev.loam.engine.state.StateFormat;
import dev.loam.oracle.Contender;
import dev.loam.oracle.Step;
import dev.loam.testing.Command;
import dev.loam.testing.Tofu;
import dev.loam.testing.Tools;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Loam and tofu plan over one state, and must print the same. */
class RealPlansTest {
    private static final Path STEPS = Path.of("src/test/resources/render");
    private static final ObjectMapper JSON = new ObjectMapper();

    @TempDir
    static Path directory;

    @TempDir
    static Path cache;

    @BeforeAll
    static void applyAndDrift() throws IOException {
        Files.copy(
                STEPS.resolve("child.tf"),
                Files.createDirectory(directory.resolve("child")).resolve("main.tf"));
        Files.copy(STEPS.resolve("before.tf"), directory.resolve("main.tf"));
        Tofu.run(directory, "init").succeeded();
        Tofu.run(directory, "apply", "-auto-approve").succeeded();
        Files.delete(directory.resolve("vanishing.txt"));
    }

    @ParameterizedTest
    @EnumSource
    void printsWhatTofuPrints(PlanOptions.Mode mode) throws IOException {
        String flag = switch (mode) {
            case NORMAL -> "-refresh=true";
            case DESTROY -> "-destroy";
            case REFRESH_ONLY -> "-refresh-only";
        };
        Files.write(
                directory.resolve("main.tf"),
                Files.readAllBytes(STEPS.resolve(mode == PlanOptions.Mode.NORMAL ? "after.tf" : "before.tf")));
        Tofu.run(directory, "init").succeeded();
        Tofu.run(directory, "plan", flag, "-out=plan").succeeded();
        Plan plan = plan(mode);

        StringWriter written = new StringWriter();
        PlanJson.write(plan, written, true);
        JsonNode ours = JSON.readTree(written.toString());
        JsonNode theirs = JSON.readTree(
                Tofu.run(directory, "show", "-json", "plan").succeeded().out());
        org.assertj.core.api.SoftAssertions softly = new org.assertj.core.api.SoftAssertions();
        for (String field : List.of(
                "format_version",
                "variables",
                "planned_values",
                "resource_drift",
                "resource_changes",
                "output_changes",
                "errored")) {
            softly.assertThat(differences(field, ours.path(field), theirs.path(field)))
                    .isEmpty();
        }
        String shown =
                Tofu.run(directory, "show", "-no-color", "plan").succeeded().out();
        softly.assertThat(changes(PlanText.render(plan, false)))
                .contains("  # ")
                .isEqualTo(changes(shown));
        softly.assertThat(PlanText.render(plan, true).replaceAll("\33\\[\\d+m", ""))
                .isEqualTo(PlanText.render(plan, false));
        softly.assertAll();
    }

    @Test
    void describesTheConfigurationAndTheRefreshedStateAsTofuDoes(@TempDir Path folder) throws IOException {
        Command.run(folder, Map.of(), "cp", "-r", STEPS.resolve("configuration").toAbsolutePath() + "/.", ".")
                .succeeded();
        Tofu.run(folder, "init").succeeded();
        Tofu.run(folder, "apply", "-auto-approve", "-var=size=3", "-var=token=earlier")
                .succeeded();
        Tofu.run(folder, "taint", "null_resource.counted[0]").succeeded();
        Step unchanged = Step.of("plan", Map.of(), List.of());
        JsonNode theirs =
                JSON.readTree(Contender.tofu(folder, unchanged, false).plan().orElseThrow());
        JsonNode ours =
                JSON.readTree(Contender.loam(folder, unchanged, false).plan().orElseThrow());
        assertThat(Stream.of("configuration", "prior_state", "planned_values")
                        .flatMap(field -> differences(field, ours.required(field), theirs.required(field)).stream()))
                .isEmpty();
    }

    private static List<String> differences(String path, JsonNode ours, JsonNode theirs) {
        if (ours.isObject() && theirs.isObject()) {
            return Stream.concat(ours.propertyStream(), theirs.propertyStream())
                    .map(Map.Entry::getKey)
                    .distinct()
                    .flatMap(key -> differences(path + "." + key, ours.path(key), theirs.path(key)).stream())
                    .toList();
        }
        if (ours.isArray() && ours.size() == theirs.size()) {
            return IntStream.range(0, ours.size())
                    .boxed()
                    .flatMap(
                            at -> differences(
                                    path + "[" + ours.get(at).path("address").asText() + "]",
                                    ours.get(at),
                                    theirs.path(at))
                                    .stream())
                    .toList();
        }
        return ours.equals(theirs) ? List.of() : List.of(path + ": " + ours + ", but tofu has " + theirs);
    }

    /** Without the prose. */
    private static String changes(String text) {
        return text.lines()
                .dropWhile(line -> !line.startsWith("  # "))
                .filter(line -> line.matches("( |-/\\+|\\+/-|Plan:|Changes to Outputs).*"))
                .collect(Collectors.joining("\n", "", "\n"));
    }

    private static Plan plan(PlanOptions.Mode mode) throws IOException {
        Engine.Settings settings = new Engine.Settings(
                cache,
                Limits.DEFAULT,
                Optional.of(Tools.MIRROR.toString()),
                Launcher.direct(),
                false,
                _ -> true,
                false);
        RunInputs inputs = new RunInputs(
                "test",
                Folder.unconfined(directory),
                new ChildContext(directory, Tools.environment(), List.of(), List.of()),
                "default",
                List.of(),
                List.of(),
                Map.of(),
                Map.of(),
                null,
                10,
                _ -> {},
                new Cancellation());
        try (Engine engine = new Engine(settings);
                Run run = engine.open(inputs)) {
            return run.plan(
                    StateFormat.decode(Files.readAllBytes(directory.resolve("terraform.tfstate")), new Diagnostics()),
                    PlanOptions.of(mode));
        }
    }
}
