package dev.loam.cli;

import dev.loam.engine.diagnostic.Cancellation;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Turns Ctrl-C and SIGTERM into a cancellation, and holds the process until the run has saved what it did. */
public final class Interruption {
    private static final CompletableFuture<Integer> EXIT_CODE = new CompletableFuture<>();

    private Interruption() {}

    public static Cancellation cancellation() {
        Cancellation cancellation = new Cancellation();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            if (!EXIT_CODE.isDone()) {
                Terminal.ERR.println("\nStopping: calls under way will end, and their results will be saved.");
                cancellation.cancel("It was interrupted.");
                Runtime.getRuntime().halt(EXIT_CODE.join());
            }
        }));
        return cancellation;
    }

    /** Runs a step that may block for ever, such as a question, and gives up on it when cancelled. */
    public static void abandonable(Cancellation cancellation, Runnable step) {
        CompletableFuture<Optional<RuntimeException>> ended = new CompletableFuture<>();
        Thread.ofPlatform().daemon().start(() -> {
            try {
                step.run();
                ended.complete(Optional.empty());
            } catch (RuntimeException failure) {
                ended.complete(Optional.of(failure));
            }
        });
        try (var _ = cancellation.onCancel(() -> ended.complete(Optional.empty()))) {
            Optional<RuntimeException> failure = ended.join();
            cancellation.check();
            if (failure.isPresent()) {
                throw failure.get();
            }
        }
    }

    /** Runs no shutdown hook, because all is closed by now. */
    static void exit(int code) {
        EXIT_CODE.complete(code);
        Exit.now(code);
    }
}
