package dev.loam.oracle;

import dev.loam.engine.plan.PlanOptions.Mode;
import dev.loam.engine.value.Bytes;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * One root module in a sequence that is applied to one state.
 *
 * @param options as tofu takes them, such as {@code -target=a.b}
 * @param script runs in the folder first
 */
public record Step(
        String name,
        Map<String, Bytes> files,
        List<String> options,
        Optional<String> script,
        Optional<Failure> failure) {
    public record Failure(String phase, String pattern) {}

    private static final Set<String> MARKERS = Set.of("DESTROY", "FAILS", "OPTIONS", "before.sh");

    public static Step of(String name, Map<String, String> files, List<String> options) {
        Map<String, Bytes> encoded = new TreeMap<>();
        files.forEach((path, text) -> encoded.put(path, Bytes.of(text.getBytes(StandardCharsets.UTF_8))));
        return new Step(name, encoded, options, Optional.empty(), Optional.empty());
    }

    /** The numbered folders of a case. */
    public static List<Step> read(Path scenario) throws IOException {
        List<Step> steps = new ArrayList<>();
        for (int number = 1; Files.isDirectory(scenario.resolve("" + number)); number++) {
            Path folder = scenario.resolve("" + number);
            Map<String, Bytes> files = new TreeMap<>();
            try (Stream<Path> paths = Files.walk(folder)) {
                for (Path file : paths.filter(Files::isRegularFile).toList()) {
                    files.put(folder.relativize(file).toString(), Bytes.of(Files.readAllBytes(file)));
                }
            }
            Function<String, Optional<String>> marker = name -> Optional.ofNullable(files.get(name))
                    .map(bytes -> new String(bytes.toArray(), StandardCharsets.UTF_8));
            List<String> options = new ArrayList<>(
                    marker.apply("OPTIONS").stream().flatMap(String::lines).toList());
            marker.apply("DESTROY").ifPresent(_ -> options.add("-destroy"));
            Optional<Failure> failure = marker.apply("FAILS")
                    .map(text -> text.lines().toList())
                    .map(lines -> new Failure(lines.get(0), lines.get(1)));
            Optional<String> script = marker.apply("before.sh");
            files.keySet().removeAll(MARKERS);
            steps.add(new Step("step " + number, files, options, script, failure));
        }
        return steps;
    }

    Mode mode() {
        return options.contains("-destroy")
                ? Mode.DESTROY
                : options.contains("-refresh-only") ? Mode.REFRESH_ONLY : Mode.NORMAL;
    }

    Stream<String> values(String option) {
        return options.stream()
                .filter(given -> given.startsWith(option + "="))
                .map(given -> given.substring(option.length() + 1));
    }
}
