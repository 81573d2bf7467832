package dev.loam.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A program that has run to its end. */
public record Command(List<String> line, int exitCode, String out, String err) {
    public static Command run(Path directory, Map<String, String> extraEnvironment, List<String> line) {
        try {
            ProcessBuilder builder = new ProcessBuilder(line).directory(directory.toFile());
            builder.environment().clear();
            builder.environment().putAll(Tools.environment());
            builder.environment().putAll(extraEnvironment);
            Process process = builder.start();
            process.getOutputStream().close();
            Future<String> out = drain(process.getInputStream());
            Future<String> err = drain(process.getErrorStream());
            if (!process.waitFor(5, TimeUnit.MINUTES)) {
                process.destroyForcibly();
                throw new AssertionError("Timed out: " + line);
            }
            return new Command(line, process.exitValue(), out.get(), err.get());
        } catch (IOException | InterruptedException | ExecutionException failure) {
            throw new AssertionError("Could not run " + line, failure);
        }
    }

    public static Command run(
            Path directory, Map<String, String> extraEnvironment, String program, String... arguments) {
        return run(
                directory,
                extraEnvironment,
                Stream.concat(Stream.of(program), Stream.of(arguments)).toList());
    }

    /** Fails the test unless it exited with zero. */
    public Command succeeded() {
        assertThat(exitCode).as("%s%n%s%n%s", line, out, err).isZero();
        return this;
    }

    private static Future<String> drain(InputStream stream) {
        var text =
                new java.util.concurrent.FutureTask<>(() -> new String(stream.readAllBytes(), StandardCharsets.UTF_8));
        Thread.ofPlatform().daemon().start(text);
        return text;
    }
}
