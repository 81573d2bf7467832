package dev.loam.engine.diagnostic;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Asks a run to end early. Threads are never interrupted, because an interrupted Apply call loses the new object.
 */
public final class Cancellation {
    private static final int CHECKS_PER_LOOK = 1024;
    private static final long TURN_NANOSECONDS = 10_000_000;

    private final Set<Runnable> listeners = ConcurrentHashMap.newKeySet();
    private final AtomicReference<@Nullable String> reason = new AtomicReference<>();
    /** Counted loosely, by all of the run's threads. */
    private int checks;

    private volatile long pausedAt = System.nanoTime();

    /** Not a {@link DiagnosticException}, so that {@code try} and {@code can} do not swallow it. */
    public static final class CancelledException extends RuntimeException {
        CancelledException(String reason) {
            super(reason, null, false, false);
        }

        public Diagnostic diagnostic() {
            return Diagnostic.error("The run was stopped", String.valueOf(getMessage()));
        }
    }

    public interface Registration extends AutoCloseable {
        @Override
        void close();
    }

    /** @param why a sentence for the user; the first one given stays */
    public void cancel(String why) {
        if (reason.compareAndSet(null, why)) {
            listeners.forEach(this::fire);
        }
    }

    public boolean isCancelled() {
        return reason.get() != null;
    }

    /** Virtual threads are not preempted, so this is also where a long computation lets other runs go on. */
    public void check() {
        if (++checks % CHECKS_PER_LOOK == 0 && System.nanoTime() - pausedAt > TURN_NANOSECONDS) {
            pausedAt = System.nanoTime();
            // After a mere yield, the carrier could go on taking only this run's threads.
            LockSupport.parkNanos(1);
        }
        String why = reason.get();
        if (why != null) {
            throw new CancelledException(why);
        }
    }

    /** Runs the listener once, on a thread of its own, when or if the run is cancelled. */
    public Registration onCancel(Runnable listener) {
        listeners.add(listener);
        if (isCancelled()) {
            fire(listener);
        }
        return () -> listeners.remove(listener);
    }

    private void fire(Runnable listener) {
        if (listeners.remove(listener)) {
            Thread.startVirtualThread(listener);
        }
    }
}
