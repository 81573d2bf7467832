package dev.loam.engine.config;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.Diagnostics;
import dev.loam.testing.Command;
import dev.loam.testing.Tofu;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class VerdictsTest {
    static Stream<String> cases() throws IOException {
        return Files.readAllLines(Path.of("src/test/resources/config/verdicts.txt")).stream()
                .filter(line -> !line.isBlank() && !line.startsWith("#"));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("cases")
    void acceptsWhatTofuAccepts(String line, @TempDir Path directory) {
        String[] parts = line.split(" \\| ", 2);
        Layouts.write(directory, parts[1]);
        Diagnostics diagnostics = new Diagnostics();
        diagnostics.attempt(() -> Layouts.load(directory).variables().resolve(diagnostics));
        List<Diagnostic> errors =
                diagnostics.toList().stream().filter(Diagnostic::isError).toList();

        Command tofu = Tofu.run(directory, "init", "-no-color");
        if (tofu.exitCode() == 0) {
            tofu = Tofu.run(directory, "plan", "-no-color");
        }

        boolean valid = parts[0].equals("valid");
        assertThat(tofu.exitCode() == 0)
                .as("tofu accepts %s%n%s", line, tofu.err())
                .isEqualTo(valid);
        if (valid) {
            assertThat(errors).as(line).isEmpty();
        } else {
            assertThat(errors).as(line).anyMatch(error -> error.summary().contains(parts[0]));
        }
    }
}
