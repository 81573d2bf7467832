package dev.loam.operator.report;

import dev.loam.api.StackSpec;
import dev.loam.api.StackStatus.Progress;
import dev.loam.engine.address.ObjectAddress;
import dev.loam.engine.address.ResourceInstance;
import dev.loam.engine.apply.ApplyListener;
import dev.loam.engine.plan.Action;
import dev.loam.engine.plan.Plan;
import dev.loam.kube.Documents;
import java.time.Duration;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** Follows an apply, and shows in the status how far it has come. */
public final class ApplyProgress implements ApplyListener, AutoCloseable {
    private static final int RUNNING_SHOWN = 10;
    /** In characters. All Stacks share the log, and a flood would rotate the others' lines away. */
    private static final int MOST_LOGGED = 1 << 20;

    /** Each write of the status stores the whole Stack again, and sends it to all who watch. */
    private static final int SPEC_BYTES_A_SECOND = 64 << 10;

    private final Journal journal;
    private final Metrics metrics;
    private final int total;
    private final AtomicInteger done = new AtomicInteger();
    private final Set<ObjectAddress> running = ConcurrentHashMap.newKeySet();
    private final Set<ResourceInstance> touched = ConcurrentHashMap.newKeySet();
    private final Set<ResourceInstance> failed = ConcurrentHashMap.newKeySet();
    private final AtomicLong logged = new AtomicLong();
    private final Repeater ticker;

    public ApplyProgress(int total, StackSpec spec, Report report, Journal journal, Metrics metrics) {
        this.journal = journal;
        this.metrics = metrics;
        this.total = total;
        ticker = new Repeater(pause(spec), () -> report.progress(snapshot()));
    }

    static Duration pause(StackSpec spec) {
        return Duration.ofSeconds(Math.ceilDiv(Documents.write(spec).length, SPEC_BYTES_A_SECOND));
    }

    public static int steps(Plan plan) {
        return plan.changes().stream()
                .mapToInt(change ->
                        change.action() == Action.NO_OP ? 0 : change.action().replaces() ? 2 : 1)
                .sum();
    }

    @Override
    public void started(ObjectAddress address, Action action) {
        running.add(address);
    }

    @Override
    public void finished(ObjectAddress address, Action action, boolean succeeded) {
        running.remove(address);
        done.incrementAndGet();
        (succeeded ? touched : failed).add(address.instance());
        metrics.changed(action, succeeded);
        journal.debug(address + ": " + action.name().toLowerCase(Locale.ROOT) + (succeeded ? " done" : " failed"));
    }

    @Override
    public void printed(ResourceInstance address, String line) {
        String entry = address + " (local-exec): " + line;
        long before = logged.getAndAdd(entry.length());
        if (before + entry.length() <= MOST_LOGGED) {
            journal.log(entry);
        } else if (before <= MOST_LOGGED) {
            journal.log("The rest of what this apply's commands print is not logged.");
        }
    }

    /** Whether a step on the instance has succeeded. */
    public boolean touched(ResourceInstance instance) {
        return touched.contains(instance);
    }

    public boolean failed(ResourceInstance instance) {
        return failed.contains(instance);
    }

    private Progress snapshot() {
        return new Progress(
                Math.min(done.get(), total),
                total,
                running.stream()
                        .sorted()
                        .limit(RUNNING_SHOWN)
                        .map(ObjectAddress::toString)
                        .toList());
    }

    @Override
    public void close() {
        ticker.close();
    }
}
