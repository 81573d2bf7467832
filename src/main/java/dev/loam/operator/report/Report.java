package dev.loam.operator.report;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.loam.api.Annotations;
import dev.loam.api.Condition;
import dev.loam.api.Reasons;
import dev.loam.api.Stack;
import dev.loam.api.StackStatus;
import dev.loam.api.StackStatus.Change;
import dev.loam.api.StackStatus.HistoryEntry;
import dev.loam.api.StackStatus.PlanSummary;
import dev.loam.api.StackStatus.Progress;
import dev.loam.api.StackStatus.ProviderVersion;
import dev.loam.api.StackStatus.Risk;
import dev.loam.api.StackStatus.StateSummary;
import dev.loam.engine.provider.ProviderPackage;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Collects what one run finds, and turns it into status and Events. */
public final class Report {
    private static final int LONGEST_MESSAGE = 4096;
    private static final int LONGEST_LIST_ITEM = 512;
    private static final int LONGEST_LIST = 50;
    private static final int HISTORY = 10;

    private final Stack stack;
    private final StatusWriter writer;
    private final Redactor redactor;
    private final Journal journal;
    private final StackStatus before;

    private final Map<String, String> handled;
    private @Nullable String attemptedRevision;
    private @Nullable String appliedRevision;
    private @Nullable PlanSummary plan;
    private @Nullable StateSummary state;
    private List<ProviderVersion> providers;
    private @Nullable ObjectNode outputs;
    private List<HistoryEntry> history;
    private boolean begunApplying;

    public Report(Stack stack, StatusWriter writer, Redactor redactor, Journal journal) {
        this.stack = stack;
        this.writer = writer;
        this.redactor = redactor;
        this.journal = journal;
        before = writer.latest();
        handled = new TreeMap<>(before.handled());
        attemptedRevision = before.lastAttemptedRevision();
        appliedRevision = before.lastAppliedRevision();
        plan = isNewGeneration() ? null : before.plan();
        state = before.state();
        providers = before.providers();
        outputs = before.outputs();
        history = before.history();
    }

    /** The status as the run found it. */
    public StackStatus before() {
        return before;
    }

    public boolean isNewGeneration() {
        return before.observedGeneration() != stack.generation();
    }

    public synchronized void revision(String revision) {
        attemptedRevision = StringUtils.abbreviate(Redactor.harmless(revision), LONGEST_LIST_ITEM);
    }

    public synchronized void handled(String annotation, String value) {
        handled.put(annotation, value);
    }

    public synchronized void unhandled(String annotation) {
        handled.remove(annotation);
    }

    public synchronized boolean hasBegunApplying() {
        return begunApplying;
    }

    public synchronized void state(StateSummary summary) {
        state = summary;
    }

    public synchronized void providers(List<ProviderPackage> packages) {
        providers = packages.stream()
                .map(used -> new ProviderVersion(used.source().toString(), used.version()))
                .sorted(Comparator.comparing(ProviderVersion::source))
                .limit(LONGEST_LIST)
                .toList();
    }

    public synchronized void outputs(ObjectNode shown) {
        outputs = shown.isEmpty() ? null : shown;
    }

    public synchronized void progressing(String message) {
        write(conditions().progressing(message), null);
    }

    /** Like {@link #progressing}, for what a run after a crash must find in the status. Throws if it could not be stored. */
    public synchronized void checkpoint(String message) {
        writer.write(
                stack,
                status(
                        conditions().progressing(message),
                        null,
                        before.lastHandledReconcileAt(),
                        before.lastCheckTime(),
                        null));
    }

    /** Correcting drift leaves a ready Stack ready, so that its health does not flap. */
    public synchronized void applying(String message, boolean correctsDrift, int steps) {
        plan = null;
        begunApplying = true;
        boolean staysReady = correctsDrift && writer.latest().holds(Condition.READY);
        write(
                staysReady
                        ? conditions().correctingDrift(message)
                        : conditions().progressing(message),
                new Progress(0, steps, List.of()));
    }

    public synchronized void progress(Progress progress) {
        write(
                writer.latest().conditions(),
                new Progress(
                        progress.done(),
                        progress.total(),
                        progress.running().stream().map(this::item).toList()));
    }

    public synchronized void applied(String message) {
        remember(Reasons.APPLIED, message);
        journal.normal(Reasons.APPLIED, message);
    }

    /**
     * Writes the verdict. Throws if it could not be stored.
     *
     * @param observedInputs what the run started from; see {@link StackStatus#observedInputs}
     */
    public synchronized void finish(Outcome outcome, String observedInputs) {
        String message = StringUtils.abbreviate(redactor.text(message(outcome)), LONGEST_MESSAGE);
        switch (outcome) {
            case Outcome.Interrupted _, Outcome.Released _ -> {
                return;
            }
            case Outcome.Settled _ -> {
                plan = null;
                appliedRevision = attemptedRevision;
            }
            case Outcome.Held held -> announce(held, message);
            case Outcome.Failed failed -> announce(failed, message);
            case Outcome.Suspended _ -> plan = before.plan();
        }
        writer.write(
                stack,
                status(
                        conditions().after(outcome, message),
                        null,
                        stack.annotation(Annotations.REQUESTED_AT).orElse(before.lastHandledReconcileAt()),
                        outcome instanceof Outcome.Suspended ? before.lastCheckTime() : Conditions.now(),
                        observedInputs));
    }

    private void announce(Outcome.Held held, String message) {
        PlanSummary whole = held.plan();
        plan = new PlanSummary(
                whole.id(),
                whole.add(),
                whole.change(),
                whole.destroy(),
                whole.changes().stream()
                        .limit(LONGEST_LIST)
                        .map(change -> new Change(item(change.address()), change.action()))
                        .toList(),
                whole.risks().stream().limit(LONGEST_LIST).map(this::shown).toList());
        if (before.plan() == null || !before.plan().id().equals(whole.id())) {
            journal.warning(held.drift() == Outcome.Drift.REPORTED ? Reasons.DRIFT_DETECTED : held.reason(), message);
        }
    }

    /** A failure that repeats has one entry in the history, and an Event only when its text changes. */
    private void announce(Outcome.Failed failed, String message) {
        boolean repeats = before.condition(Condition.READY)
                .filter(ready -> ready.reason().equals(failed.reason())
                        && ready.message().equals(message))
                .isPresent();
        if (repeats) {
            journal.log(failed.reason() + ": " + message);
            return;
        }
        journal.warning(failed.reason(), message);
        if (!history.isEmpty() && history.getFirst().result().equals(failed.reason())) {
            history = history.subList(1, history.size());
        }
        remember(failed.reason(), message);
    }

    private Risk shown(Risk risk) {
        return new Risk(
                risk.type(), risk.hard(), risk.address() == null ? null : item(risk.address()), item(risk.message()));
    }

    private String item(String text) {
        return StringUtils.abbreviate(redactor.text(text), LONGEST_LIST_ITEM);
    }

    private void remember(String result, String message) {
        history = Stream.concat(
                        Stream.of(new HistoryEntry(Conditions.now(), attemptedRevision, result, item(message))),
                        history.stream())
                .limit(HISTORY)
                .toList();
    }

    private static String message(Outcome outcome) {
        return switch (outcome) {
            case Outcome.Settled settled -> settled.applied().orElse("");
            case Outcome.Held held -> held.message();
            case Outcome.Failed failed -> failed.message();
            case Outcome.Suspended _ -> "The Stack is suspended. Set spec.suspend to false to go on.";
            case Outcome.Interrupted _, Outcome.Released _ -> "";
        };
    }

    private Conditions conditions() {
        return new Conditions(writer.latest(), stack.generation());
    }

    /** News on the way is not worth failing a run for. Without observed inputs, a restarted operator runs the Stack at once. */
    private void write(List<Condition> conditions, @Nullable Progress progress) {
        try {
            writer.write(
                    stack, status(conditions, progress, before.lastHandledReconcileAt(), before.lastCheckTime(), null));
        } catch (KubernetesClientException failure) {
            journal.log("The status could not be written: " + failure.getMessage());
        }
    }

    private StackStatus status(
            List<Condition> conditions,
            @Nullable Progress progress,
            @Nullable String requestedAt,
            @Nullable String checked,
            @Nullable String observedInputs) {
        return new StackStatus(
                stack.generation(),
                conditions,
                appliedRevision,
                attemptedRevision,
                requestedAt,
                Map.copyOf(handled),
                checked,
                observedInputs,
                plan,
                progress,
                state,
                providers,
                outputs,
                history);
    }
}
