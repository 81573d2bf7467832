package dev.loam.operator.report;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Repeats a step on a thread of its own. Closing waits for a step under way, so that none comes late. */
public final class Repeater implements AutoCloseable {
    private final CountDownLatch closed = new CountDownLatch(1);
    private final CompletableFuture<Boolean> ended = new CompletableFuture<>();

    public Repeater(Duration pause, Runnable step) {
        Thread.startVirtualThread(() -> {
            try {
                while (!closed.await(pause.toMillis(), TimeUnit.MILLISECONDS)) {
                    step.run();
                }
            } catch (InterruptedException _) {
                Thread.currentThread().interrupt();
            } finally {
                ended.complete(true);
            }
        });
    }

    @Override
    public void close() {
        closed.countDown();
        ended.join();
    }
}
