package dev.loam.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Deque;
import java.util.Map;
import java.util.concurrent.ConcurrentLinkedDeque;

/** Undoes what fixtures left behind when the JVM exits, the latest first. */
public final class Cleanup {
    private static final Deque<Runnable> STEPS = new ConcurrentLinkedDeque<>();

    static {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            for (Runnable step = STEPS.poll(); step != null; step = STEPS.poll()) {
                step.run();
            }
        }));
    }

    private Cleanup() {}

    public static void atExit(Runnable step) {
        STEPS.push(step);
    }

    /** A new temporary folder that goes at exit. */
    public static Path folder(String name) {
        try {
            Path folder = Files.createTempDirectory("loam-" + name);
            atExit(() -> Command.run(folder.getParent(), Map.of(), "rm", "-rf", folder.toString()));
            return folder;
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
