package dev.loam.testing;

import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.awaitility.core.ConditionTimeoutException;

/** A program that runs in the background with its output in a log. It and its descendants end with the JVM at the latest. */
public final class Service implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(3);

    private final Process process;
    private final Path log;

    private Service(Process process, Path log) {
        this.process = process;
        this.log = log;
    }

    /** It works in the folder of its log, to which it appends. */
    public static Service start(Path log, Map<String, String> extraEnvironment, List<String> line) {
        ProcessBuilder builder = new ProcessBuilder(line)
                .directory(log.getParent().toFile())
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()));
        builder.environment().clear();
        builder.environment().putAll(Tools.environment());
        builder.environment().putAll(extraEnvironment);
        try {
            Service service = new Service(builder.start(), log);
            service.process.getOutputStream().close();
            Cleanup.atExit(service::close);
            return service;
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** Fails, with the log, as soon as the program exits. */
    public Service awaitReady(BooleanSupplier ready) {
        try {
            await().pollInSameThread()
                    .pollInterval(Duration.ofMillis(200))
                    .atMost(PATIENCE)
                    .until(() -> !process.isAlive() || ready.getAsBoolean());
        } catch (ConditionTimeoutException late) {
            close();
        }
        if (!process.isAlive()) {
            throw new AssertionError("Did not become ready: " + log + "\n" + log());
        }
        return this;
    }

    public ProcessHandle handle() {
        return process.toHandle();
    }

    public String log() {
        try {
            return new String(Files.readAllBytes(log), StandardCharsets.UTF_8);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** @param name such as {@code STOP}, {@code CONT} or {@code INT} */
    public void signal(String name) {
        Command.run(log.getParent(), Map.of(), "sh", "-c", "kill -s " + name + " " + process.pid())
                .succeeded();
    }

    /** Sends SIGTERM and waits for the exit code. */
    public int stop() {
        process.destroy();
        return awaitExit();
    }

    /** Sends SIGKILL to the program alone, as a crash would. What it started is ended at exit. */
    public void kill() {
        List<ProcessHandle> orphans = process.descendants().toList();
        Cleanup.atExit(() -> orphans.forEach(ProcessHandle::destroyForcibly));
        process.destroyForcibly();
        awaitExit();
    }

    public int awaitExit() {
        return process.onExit()
                .orTimeout(PATIENCE.toSeconds(), TimeUnit.SECONDS)
                .join()
                .exitValue();
    }

    @Override
    public void close() {
        if (process.isAlive()) {
            List<ProcessHandle> descendants = process.descendants().toList();
            process.destroyForcibly();
            descendants.forEach(ProcessHandle::destroyForcibly);
            awaitExit();
        }
    }
}
