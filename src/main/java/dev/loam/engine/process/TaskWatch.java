package dev.loam.engine.process;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** Ends the runs that have too many processes and threads. It reads the process table only when enough were made for that to be possible. */
final class TaskWatch implements Census.Watch {
    private final int limit;
    private long lastId;
    private long largestRunAtMost;

    TaskWatch(int limit) {
        this.limit = limit;
    }

    @Override
    public void look(Map<Long, Children> runs) {
        largestRunAtMost += madeSinceLastLook();
        if (largestRunAtMost <= limit) {
            return;
        }
        Map<Children, Integer> tasks = new HashMap<>();
        for (ProcessTable.Row row : ProcessTable.read()) {
            Children run = runs.get(row.session());
            if (run != null && tasks.merge(run, row.threads(), Integer::sum) > limit) {
                run.refuse("The run had more than %d processes and threads, which is the limit.".formatted(limit));
            }
        }
        largestRunAtMost = tasks.values().stream().max(Integer::compare).orElse(0);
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
}
