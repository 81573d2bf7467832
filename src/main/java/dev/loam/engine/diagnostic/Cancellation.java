package dev.loam.engine.diagnostic;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Asks a run to end early. Threads are never interrupted, because an interrupted Apply call loses the new object.
 */
public final class Cancellation {
    private final Set<Runnable> listeners = ConcurrentHashMap.newKeySet();
    private final AtomicReference<@Nullable String> reason = new AtomicReference<>();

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

    public void check() {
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
