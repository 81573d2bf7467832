package dev.loam.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.api.Condition;
import dev.loam.api.Reasons;
import dev.loam.api.Stack;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Many small Stacks on their own schedule, while one is edited now and then; and then a restart. */
final class Fleet {
    private static final Duration INTERVAL = Duration.ofMinutes(2);
    private static final Duration BETWEEN_EDITS = Duration.ofSeconds(10);
    private static final int EDITS_PER_ROW = 6;
    private static final Duration STEP_AFTER_RESTART = Duration.ofSeconds(30);
    private static final int STEPS_AFTER_RESTART = 6;

    private final Cluster cluster;
    private final Workload workload = Workload.logical("small");
    private final Map<String, Instant> lastChecks = new ConcurrentHashMap<>();
    private final Queue<Duration> gaps = new ConcurrentLinkedQueue<>();
    private final Set<String> failed = ConcurrentHashMap.newKeySet();

    Fleet(Cluster cluster) {
        this.cluster = cluster;
    }

    void print(int size, int minutes) {
        BenchStack original =
                cluster.create(workload, new Servers.None(), Map.of()).awaitEnd(Reasons.APPLIED);
        IntStream.range(0, size).forEach(index -> original.copyStateTo("copy-" + index));
        original.delete();
        cluster.onUpdate(this::note);
        List<BenchStack> stacks = new ArrayList<>();
        Instant began = Instant.now();
        double peak = cluster.peak(Peak.RARELY, () -> {
            IntStream.range(0, size)
                    .forEach(index -> stacks.add(cluster.create(
                            workload,
                            new Servers.None(),
                            Map.of(
                                    "interval",
                                    INTERVAL.toSeconds() + "s",
                                    "state",
                                    Map.of("suffix", "copy-" + index)))));
            stacks.forEach(stack -> cluster.await(
                    stack.name(), now -> now != null && now.status().holds(Condition.READY)));
        });
        Table.begin(
                "A fleet of %,d, created at once over copies of one state: Ready after %d s, in %.0f MiB"
                        .formatted(size, Duration.between(began, Instant.now()).toSeconds(), peak),
                "Minute",
                "Runs",
                "Longest gap (s)",
                "Slowest start of an edit (s)",
                "Cores used",
                "Peak memory (MiB)",
                "Threads",
                "Descriptors",
                "Processes");
        for (int minute = 1; minute <= minutes; minute++) {
            row(minute, stacks);
        }
        restart();
        assertThat(failed).as("Stacks that were not Ready after a run").isEmpty();
    }

    private void row(int minute, List<BenchStack> stacks) {
        Proc operator = cluster.process();
        gaps.clear();
        double cpu = operator.cpu();
        List<Double> starts = new ArrayList<>();
        List<Integer> processes = new ArrayList<>();
        List<Integer> descriptors = new ArrayList<>();
        double peak = cluster.peak(Peak.RARELY, () -> {
            for (int edit = 0; edit < EDITS_PER_ROW; edit++) {
                Instant next = Instant.now().plus(BETWEEN_EDITS);
                processes.add(operator.family().size());
                descriptors.add(operator.descriptors());
                String text = workload.files().get("main.tf")
                        + "output \"edit\" { value = \"%d.%d\" }\n".formatted(minute, edit);
                BenchStack stack = stacks.get((minute * EDITS_PER_ROW + edit) % stacks.size());
                starts.add(Cost.seconds(() -> stack.edit(Map.of("source", Map.of("inline", Map.of("main.tf", text))))));
                sleepUntil(next);
            }
        });
        Table.row(
                minute,
                gaps.size(),
                longestGap(),
                Collections.max(starts),
                (operator.cpu() - cpu)
                        / BETWEEN_EDITS.multipliedBy(EDITS_PER_ROW).toSeconds(),
                peak,
                operator.threads(),
                Math.round(Cost.median(descriptors, Integer::doubleValue)),
                Math.round(Cost.median(processes, Integer::doubleValue)));
    }

    private void restart() {
        cluster.operator().restart();
        Table.begin("After a restart", "Seconds", "Runs", "Longest gap (s)", "Runs waiting", "Peak memory (MiB)");
        for (int step = 1; step <= STEPS_AFTER_RESTART; step++) {
            gaps.clear();
            double peak =
                    cluster.peak(Peak.RARELY, () -> sleepUntil(Instant.now().plus(STEP_AFTER_RESTART)));
            Table.row(
                    step * STEP_AFTER_RESTART.toSeconds(),
                    gaps.size(),
                    longestGap(),
                    Math.round(cluster.metric("loam_runs_waiting", "")),
                    peak);
        }
    }

    /** Between the ends of two runs of one Stack, or since its last. */
    private long longestGap() {
        Instant now = Instant.now();
        return Stream.concat(gaps.stream(), lastChecks.values().stream().map(last -> Duration.between(last, now)))
                .max(Comparator.naturalOrder())
                .orElseThrow()
                .toSeconds();
    }

    private void note(Stack before, Stack now) {
        if (!Objects.equals(before.status().lastCheckTime(), now.status().lastCheckTime())) {
            Instant time = Instant.now();
            Optional.ofNullable(lastChecks.put(now.name(), time))
                    .ifPresent(last -> gaps.add(Duration.between(last, time)));
            if (!now.status().holds(Condition.READY)) {
                failed.add(now.name() + ": " + now.status().conditions());
            }
        }
    }

    private static void sleepUntil(Instant time) {
        while (Instant.now().isBefore(time)) {
            LockSupport.parkNanos(Duration.between(Instant.now(), time).toNanos());
        }
    }
}
