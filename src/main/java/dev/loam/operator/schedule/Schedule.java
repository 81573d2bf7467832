package dev.loam.operator.schedule;

import dev.loam.api.Condition;
import dev.loam.api.Durations;
import dev.loam.api.Reasons;
import dev.loam.api.Stack;
import dev.loam.api.StackSpec;
import dev.loam.api.StackStatus;
import dev.loam.operator.report.Outcome;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** When one Stack runs next. */
public final class Schedule {
    private static final double JITTER = 0.1;
    private static final Duration AT_ONCE = Duration.ofMillis(200);
    private static final Duration LONGEST_SPREAD = Duration.ofMinutes(5);

    /** What ends these waits may leave the signature as it was. */
    private static final Set<String> WAITS_FOR_OTHERS = Set.of(
            Reasons.DEPENDENCY_NOT_READY, Reasons.DELETION_BLOCKED, Reasons.STATE_LOST, Reasons.STATE_UNREADABLE);

    private @Nullable String signature;
    private boolean isNew;
    private Instant next;
    private int failures;

    /** Takes up where the status says that the last operator left off. Overdue checks are spread over their interval. */
    public Schedule(Stack stack, Instant now) {
        StackStatus status = stack.status();
        Duration interval = Durations.parse(stack.getSpec().interval());
        isNew = status.lastCheckTime() == null;
        signature = status.observedInputs();
        Instant planned = status.lastCheckTime() == null
                ? now
                : Instant.parse(status.lastCheckTime()).plus(jittered(interval));
        if (status.holds(Condition.RECONCILING) || stack.isMarkedForDeletion()) {
            next = now;
        } else if (planned.isAfter(now)) {
            next = planned;
        } else {
            next = now.plus(times(
                    shorter(interval, LONGEST_SPREAD),
                    ThreadLocalRandom.current().nextDouble()));
        }
    }

    /** @param current the {@link Signatures signature} of the Stack and its inputs */
    public Optional<Priority> due(String current, Instant now) {
        if (!current.equals(signature)) {
            return Optional.of(isNew ? Priority.NEW : Priority.CHANGE);
        }
        return now.isBefore(next) ? Optional.empty() : Optional.of(Priority.ROUTINE);
    }

    public Duration remaining(Instant now) {
        return now.isBefore(next) ? Duration.between(now, next).plusMillis(1) : Duration.ofMillis(1);
    }

    /** @param started the signature that the run started from */
    public void ran(StackSpec spec, String started, Outcome outcome, Instant now) {
        Duration interval = Durations.parse(spec.interval());
        failures = outcome instanceof Outcome.Failed
                ? (signature == null || started.equals(signature) ? failures + 1 : 1)
                : 0;
        boolean unfinished = outcome instanceof Outcome.Interrupted
                || outcome instanceof Outcome.Released
                || (outcome instanceof Outcome.Failed failed && WAITS_FOR_OTHERS.contains(failed.reason()));
        signature = unfinished ? null : started;
        isNew = false;
        next = now.plus(
                switch (outcome) {
                    case Outcome.Interrupted _ -> AT_ONCE;
                    case Outcome.Failed failed
                    when !failed.needsPerson() -> {
                        Duration backOff = jittered(shorter(
                                interval,
                                Durations.parse(spec.retryInterval()).multipliedBy(1L << Math.min(failures - 1, 20))));
                        yield failed.retryIn()
                                .map(wait -> shorter(backOff, wait.plus(AT_ONCE)))
                                .orElse(backOff);
                    }
                    default -> jittered(interval);
                });
    }

    /** Never longer, so that the interval is a promise. */
    private static Duration jittered(Duration delay) {
        return times(delay, 1 - JITTER * ThreadLocalRandom.current().nextDouble());
    }

    private static Duration times(Duration delay, double factor) {
        return Duration.ofMillis((long) (delay.toMillis() * factor));
    }

    private static Duration shorter(Duration first, Duration second) {
        return first.compareTo(second) < 0 ? first : second;
    }
}
