package dev.loam.engine.process;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Ends the runs that have too many processes and threads. It reads the process table only when enough were made for that to be possible. */
final class Census {
    private static final Duration INTERVAL = Duration.ofMillis(50);

    private final int limit;
    private final Map<Long, Children> runsBySession = new ConcurrentHashMap<>();
    private boolean watching;
    private long lastId;
    private long largestRunAtMost;

    Census(int limit) {
        this.limit = limit;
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
            java.util.concurrent.locks.LockSupport.parkNanos(INTERVAL.toNanos());
            largestRunAtMost += madeSinceLastLook();
            if (largestRunAtMost > limit) {
                largestRunAtMost = takeCensus();
            }
        }
    }

    private long madeSinceLastLook() {
        try {
            String load = Files.readString(Path.of("/proc/loadavg")).strip();
            long before = lastId;
            lastId = Long.parseLong(load.substring(load.lastIndexOf(' ') + 1));
            return lastId >= before && lastId > 0 ? lastId - before : limit + 1L;
        } catch (IOException | NumberFormatException cannotTell) {
            return limit + 1L;
        }
    }

    private int takeCensus() {
        Map<Children, Integer> tasks = new HashMap<>();
        for (ProcessTable.Row row : ProcessTable.read()) {
            Children run = runsBySession.get(row.session());
            if (run != null && tasks.merge(run, row.threads(), Integer::sum) > limit) {
                run.refuse("The run had more than %d processes and threads, which is the limit.".formatted(limit));
            }
        }
        return tasks.values().stream().max(Integer::compare).orElse(0);
    }
}
