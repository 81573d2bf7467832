package dev.loam.engine.process;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** One process of a run. */
public final class Child {
    private static final long OUTPUT_WAIT_MILLISECONDS = 1000;

    private final Spawner.Spawned process;
    private final Path temporaryFolder;
    private final Output output;
    private final long outputLimit;
    private final Children run;
    private final CompletableFuture<Boolean> drained = new CompletableFuture<>();

    Child(Spawner.Spawned process, Path temporaryFolder, Consumer<String> lines, long outputLimit, Children run) {
        this.process = process;
        this.temporaryFolder = temporaryFolder;
        this.output = new Output(lines);
        this.outputLimit = outputLimit;
        this.run = run;
    }

    public Path temporaryFolder() {
        return temporaryFolder;
    }

    public CompletableFuture<Integer> exitCode() {
        return process.exitCode();
    }

    /** Does not wait. What the process started lives until the run ends, since a later step may rely on it. */
    public void kill() {
        process.kill();
    }

    /** Takes what it printed, also by some other way than its streams. */
    public void printed(byte[] bytes, int length) {
        if (output.add(bytes, length) > outputLimit) {
            run.refuse("A process printed more than %d MiB, which is the limit.".formatted(outputLimit >> 20));
        }
    }

    /** The limit that the run was ended for, if any, then the end of what it printed. A long message loses its end. */
    public String lastOutput() {
        if (exitCode().isDone()) {
            // A process that it left in the background may hold the pipe open.
            drained.completeOnTimeout(false, OUTPUT_WAIT_MILLISECONDS, TimeUnit.MILLISECONDS)
                    .join();
            output.finish();
        }
        return (run.refusal().map(reason -> reason + "\n").orElse("") + output.tail()).strip();
    }

    Spawner.Spawned process() {
        return process;
    }

    void drain() {
        try (InputStream stream = process.output()) {
            byte[] buffer = new byte[8192];
            for (int length = stream.read(buffer); length >= 0; length = stream.read(buffer)) {
                printed(buffer, length);
            }
        } catch (IOException closed) {
            output.finish();
        } finally {
            drained.complete(true);
        }
    }
}
