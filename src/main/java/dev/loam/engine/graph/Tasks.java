package dev.loam.engine.graph;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Work on virtual threads that may start more work, and is awaited as a whole. */
public final class Tasks {
    private final AtomicInteger unfinished = new AtomicInteger(1);
    private final CompletableFuture<Boolean> finished = new CompletableFuture<>();
    private final AtomicReference<@Nullable Throwable> escaped = new AtomicReference<>();

    /** Runs the action for every item, on so many threads at most. Says whether all succeeded. */
    public static <T> boolean forEach(List<T> items, int threads, Predicate<T> action) {
        AtomicInteger next = new AtomicInteger();
        AtomicBoolean succeeded = new AtomicBoolean(true);
        Runnable worker = () -> {
            for (int at = next.getAndIncrement(); at < items.size(); at = next.getAndIncrement()) {
                if (!action.test(items.get(at))) {
                    succeeded.set(false);
                }
            }
        };
        if (items.size() <= 1) {
            worker.run();
        } else {
            Tasks tasks = new Tasks();
            IntStream.range(0, Math.min(threads, items.size())).forEach(_ -> tasks.start(worker));
            tasks.await();
        }
        return succeeded.get();
    }

    void start(Runnable task) {
        unfinished.incrementAndGet();
        Thread.startVirtualThread(() -> {
            try {
                task.run();
            } catch (RuntimeException | Error failure) {
                escaped.compareAndSet(null, failure);
            } finally {
                leave();
            }
        });
    }

    /** Deaf to interrupts: to return early would abandon provider calls whose results must be stored. */
    void await() {
        leave();
        finished.join();
        switch (escaped.get()) {
            case RuntimeException failure -> throw failure;
            case Error failure -> throw failure;
            case null, default -> {}
        }
    }

    private void leave() {
        if (unfinished.decrementAndGet() == 0) {
            finished.complete(true);
        }
    }
}
