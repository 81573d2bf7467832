package dev.loam.operator.report;

import dev.loam.api.Reasons;
import dev.loam.api.StackStatus.PlanSummary;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;

/** How a run ended. */
public sealed interface Outcome {
    /** The infrastructure matches. {@code applied} says what this run did to make it so. */
    record Settled(Optional<String> applied) implements Outcome {}

    /** A plan waits for a person. */
    record Held(String reason, String message, PlanSummary plan, Drift drift) implements Outcome {}

    enum Drift {
        NONE,
        /** The plan only undoes drift, and the Stack is not ready until it is applied. */
        BLOCKING,
        /** The plan has new inputs, and would undo drift on the way. */
        WITH_NEW_INPUTS,
        /** The plan only undoes drift that the Stack wants reported. */
        REPORTED
    }

    /** @param retryIn when it is known that an earlier retry than the back-off's will help */
    record Failed(String reason, String message, Optional<Duration> retryIn) implements Outcome {
        private static final Set<String> NEED_A_PERSON = Set.of(
                Reasons.INVALID_CONFIGURATION,
                Reasons.STATE_LOST,
                Reasons.STATE_UNREADABLE,
                Reasons.SANDBOX_UNAVAILABLE);

        public boolean needsPerson() {
            return NEED_A_PERSON.contains(reason);
        }
    }

    record Suspended() implements Outcome {}

    /** The run has nothing to tell, and another must follow: the Stack or its state changed, or the operator is stopping. */
    record Interrupted() implements Outcome {}

    /** The deletion is over, and the finalizer can go. */
    record Released() implements Outcome {}
}
