package dev.loam.engine.process;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;

/** Knows the runs that have processes in the sandbox, and holds them to their limits for as long as there are any. */
final class Census {
    private static final Duration INTERVAL = Duration.ofMillis(50);

    /** Looks at the runs, by the ids of their sessions, and refuses those that are past its limit. */
    interface Watch {
        void look(Map<Long, Children> runs);
    }

    private final List<Watch> watches;
    private final Map<Long, Children> runsBySession = new ConcurrentHashMap<>();
    private boolean watching;

    Census(RunLimits limits) {
        watches = List.of(
                new TaskWatch(limits.tasks()),
                new MemoryWatch(limits.memory()),
                new DiskWatch(limits.disk(), limits.files()));
    }

    synchronized void count(SandboxedProcess process, Children run) {
        runsBySession.put(process.pid(), run);
        var _ = process.deserted().thenRun(() -> runsBySession.remove(process.pid(), run));
        if (!watching) {
            watching = true;
            Attendants.THREADS.execute(this::watch);
        }
    }

    private synchronized boolean keepWatching() {
        watching = !runsBySession.isEmpty();
        return watching;
    }

    private void watch() {
        while (keepWatching()) {
            LockSupport.parkNanos(INTERVAL.toNanos());
            for (Watch watch : watches) {
                try {
                    watch.look(runsBySession);
                } catch (RuntimeException fault) {
                    // All runs' limits depend on this thread.
                    System.getLogger(Census.class.getName())
                            .log(System.Logger.Level.WARNING, "A limit was not checked", fault);
                }
            }
        }
    }
}
