package dev.loam.engine.process;

import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.function.LongSupplier;

/**
 * Before memory runs out and the kernel ends the whole container, ends the largest run of the team that holds the most. The
 * more is free, the less often it reads the process table.
 */
final class MemoryWatch implements Census.Watch {
    /** About what a process can fill between two looks. */
    private static final long GROWTH_PER_LOOK = 100L << 20;

    private static final int MOST_LOOKS_SKIPPED = 40;

    private final LongSupplier available;
    private long looksToSkip;

    MemoryWatch(LongSupplier available) {
        this.available = available;
    }

    @Override
    public void look(Map<Long, Children> runs) {
        if (looksToSkip-- > 0) {
            return;
        }
        Map<Children, Long> byRun = new HashMap<>();
        for (ProcessTable.Row row : ProcessTable.read()) {
            Children run = runs.get(row.session());
            if (run != null && run.refusal().isEmpty()) {
                byRun.merge(run, ProcessTable.memory(row.pid()), Long::sum);
            }
        }
        long limit = Math.max(0, available.getAsLong());
        long free = limit - byRun.values().stream().mapToLong(Long::longValue).sum();
        looksToSkip = Math.min(free / GROWTH_PER_LOOK, MOST_LOOKS_SKIPPED);
        if (free < 0) {
            endLargest(byRun, limit);
        }
    }

    private static void endLargest(Map<Children, Long> byRun, long limit) {
        Map<String, Long> byTeam = new HashMap<>();
        byRun.forEach((run, size) -> byTeam.merge(team(run), size, Long::sum));
        Map.Entry<Children, Long> largest = Collections.max(
                byRun.entrySet(),
                Comparator.comparingLong((Map.Entry<Children, Long> run) -> byTeam.getOrDefault(team(run.getKey()), 0L))
                        .thenComparingLong(Map.Entry::getValue));
        largest.getKey()
                .refuse("The run's processes took %d MiB of memory, and the limit for all runs together is %d MiB."
                        .formatted(largest.getValue() >> 20, limit >> 20));
    }

    private static String team(Children run) {
        return run.context().tenant().team();
    }
}
