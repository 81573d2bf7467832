package dev.loam.operator;

import dev.loam.api.Stack;
import dev.loam.operator.report.Metrics;
import dev.loam.operator.report.StatusWriter;
import dev.loam.operator.run.Recollection;
import dev.loam.operator.schedule.Schedule;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.ReentrantLock;

/** What the operator holds for one Stack while the Stack is in its care. */
final class Tracker {
    final StatusWriter status;
    final Schedule schedule;
    final Recollection recollection = new Recollection();
    final AtomicBoolean isNew = new AtomicBoolean(true);

    /** Held during a run. A Stack that leaves the shard and comes back shares it with its former self. */
    final ReentrantLock busy;

    private final Runnable removeGauges;

    Tracker(Stack stack, StatusWriter status, Metrics metrics, ReentrantLock busy) {
        this.status = status;
        this.busy = busy;
        schedule = new Schedule(stack, Instant.now());
        removeGauges = metrics.follow(stack, status);
    }

    void leave() {
        status.abandon();
        removeGauges.run();
    }
}
