package dev.loam.operator.report;

import dev.loam.api.Condition;
import dev.loam.api.Reasons;
import dev.loam.api.StackStatus;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.stream.Stream;

/** Turns what a run is doing, or how it ended, into conditions that kstatus reads rightly. */
final class Conditions {
    private final StackStatus before;
    private final long generation;

    Conditions(StackStatus before, long generation) {
        this.before = before;
        this.generation = generation;
    }

    static String now() {
        return Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
    }

    List<Condition> progressing(String message) {
        return List.of(
                ready(Condition.UNKNOWN, Reasons.PROGRESSING, message),
                raised(Condition.RECONCILING, Reasons.PROGRESSING, message));
    }

    List<Condition> correctingDrift(String message) {
        return List.of(stillReady(), raised(Condition.DRIFTED, Reasons.DRIFT_DETECTED, message));
    }

    /** @param message the outcome's own, made fit to show */
    List<Condition> after(Outcome outcome, String message) {
        return switch (outcome) {
            case Outcome.Settled settled ->
                List.of(settled.applied().isPresent() ? ready(Condition.TRUE, Reasons.APPLIED, message) : stillReady());
            case Outcome.Held held -> held(held, message);
            case Outcome.Failed failed ->
                Stream.concat(
                                Stream.of(
                                        ready(Condition.FALSE, failed.reason(), message),
                                        raised(
                                                failed.needsPerson() ? Condition.STALLED : Condition.RECONCILING,
                                                failed.reason(),
                                                message)),
                                kept(Condition.DRIFTED))
                        .toList();
            case Outcome.Suspended _ -> suspended(message);
            case Outcome.Interrupted _, Outcome.Released _ -> before.conditions();
        };
    }

    private List<Condition> held(Outcome.Held held, String message) {
        Condition notReady = ready(Condition.FALSE, held.reason(), message);
        Condition stalled = raised(Condition.STALLED, held.reason(), message);
        Condition drifted = raised(Condition.DRIFTED, Reasons.DRIFT_DETECTED, message);
        return switch (held.drift()) {
            case NONE -> List.of(notReady, stalled);
            case BLOCKING, WITH_NEW_INPUTS -> List.of(notReady, stalled, drifted);
            case REPORTED -> List.of(stillReady(), drifted);
        };
    }

    /** Nothing is in progress any more, and the last verdict stands. */
    private List<Condition> suspended(String message) {
        Condition ready = kept(Condition.READY)
                .filter(last -> !last.status().equals(Condition.UNKNOWN))
                .findAny()
                .orElseGet(() -> ready(Condition.FALSE, Reasons.SUSPENDED, message));
        return Stream.concat(Stream.of(ready), Stream.concat(kept(Condition.STALLED), kept(Condition.DRIFTED)))
                .toList();
    }

    private Condition stillReady() {
        return kept(Condition.READY)
                .filter(Condition::holds)
                .findAny()
                .orElseGet(() ->
                        ready(Condition.TRUE, Reasons.UP_TO_DATE, "The infrastructure matches the configuration."));
    }

    private Stream<Condition> kept(String type) {
        return before.condition(type).stream()
                .map(last -> condition(type, last.status(), last.reason(), last.message()));
    }

    private Condition ready(String status, String reason, String message) {
        return condition(Condition.READY, status, reason, message);
    }

    private Condition raised(String type, String reason, String message) {
        return condition(type, Condition.TRUE, reason, message);
    }

    private Condition condition(String type, String status, String reason, String message) {
        String since = before.condition(type)
                .filter(last -> last.status().equals(status))
                .map(Condition::lastTransitionTime)
                .orElseGet(Conditions::now);
        return new Condition(type, status, reason, message, generation, since);
    }
}
