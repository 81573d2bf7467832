package dev.loam.operator;

import dev.loam.api.Stack;
import dev.loam.api.StackStatus;
import dev.loam.engine.diagnostic.DiagnosticException;
import dev.loam.kube.StackStates;
import dev.loam.kube.source.StackFolder;
import dev.loam.kube.state.Passphrases;
import dev.loam.kube.state.StateSpec;
import dev.loam.operator.report.Outcome;
import dev.loam.operator.report.StatusWriter;
import dev.loam.operator.run.Runner;
import dev.loam.operator.run.Services;
import dev.loam.operator.schedule.Priority;
import dev.loam.operator.schedule.Signatures;
import dev.loam.operator.schedule.Turns;
import dev.loam.operator.schedule.Wakeups;
import dev.loam.operator.schedule.Watches;
import io.javaoperatorsdk.operator.api.reconciler.Cleaner;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.DeleteControl;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs a Stack when it is due and its turn has come. The SDK calls it for one Stack at a time, on a virtual thread. */
public final class StackReconciler implements Reconciler<Stack>, Cleaner<Stack> {
    private static final Logger LOG = LoggerFactory.getLogger(StackReconciler.class);

    private final Services services;
    private final Runner runner;
    private final Watches watches;
    private final Turns turns;
    private final Map<String, Tracker> trackers = new ConcurrentHashMap<>();

    StackReconciler(Services services, Runner runner, Watches watches, Turns turns) {
        this.services = services;
        this.runner = runner;
        this.watches = watches;
        this.turns = turns;
    }

    @Override
    public List<EventSource<?, Stack>> prepareEventSources(EventSourceContext<Stack> context) {
        return List.of(new Wakeups(watches, turns, this::forget));
    }

    @Override
    public UpdateControl<Stack> reconcile(Stack stack, Context<Stack> context) {
        Tracker tracker = tracker(stack);
        runIfDue(stack, tracker, context);
        return UpdateControl.<Stack>noUpdate().rescheduleAfter(pause(tracker));
    }

    @Override
    public DeleteControl cleanup(Stack stack, Context<Stack> context) {
        Tracker tracker = tracker(stack);
        return runIfDue(stack, tracker, context)
                        .filter(Outcome.Released.class::isInstance)
                        .isPresent()
                ? DeleteControl.defaultDelete()
                : DeleteControl.noFinalizerRemoval().rescheduleAfter(pause(tracker));
    }

    private Optional<Outcome> runIfDue(Stack stack, Tracker tracker, Context<Stack> context) {
        watches.includeSourceOf(stack);
        if (tracker.isNew.getAndSet(false)) {
            freeAbandonedLock(stack);
        }
        Instant asked = Instant.now();
        Optional<Priority> priority = tracker.schedule.due(Signatures.of(stack, watches), asked);
        Optional<Turns.Turn> granted = priority.flatMap(due -> turns.await(ResourceID.fromResource(stack), due));
        if (granted.isEmpty()) {
            return Optional.empty();
        }
        tracker.busy.lock();
        try (Turns.Turn turn = granted.get()) {
            services.metrics()
                    .waited(
                            priority.orElseThrow().name().toLowerCase(Locale.ROOT),
                            Duration.between(asked, Instant.now()));
            return latest(stack, context)
                    .filter(now -> now.isMarkedForDeletion() == stack.isMarkedForDeletion())
                    .map(now -> run(now, tracker, turn, context));
        } finally {
            tracker.busy.unlock();
        }
    }

    private Outcome run(Stack stack, Tracker tracker, Turns.Turn turn, Context<Stack> context) {
        String signature = Signatures.of(stack, watches);
        Outcome outcome = runner.run(
                stack,
                signature,
                tracker.status,
                tracker.recollection,
                turn.cancellation(),
                () -> latest(stack, context)
                        .filter(now -> now.generation() == stack.generation())
                        .isEmpty());
        tracker.schedule.ran(stack.getSpec(), signature, outcome, Instant.now());
        return outcome;
    }

    /** The last operator may have died with the lock, and the Stack may be suspended or not due for long. */
    private void freeAbandonedLock(Stack stack) {
        StackStatus.StateSummary known = stack.status().state();
        if (known != null) {
            StateSpec named = StackStates.former(stack, known, Passphrases.NONE, Optional.empty())
                    .orElseGet(() -> StackStates.spec(stack, Passphrases.NONE, Optional.empty()));
            if (named.hasValidName()) {
                services.states().open(named).freeLockIfAbandoned();
            }
        }
    }

    /** Empty if the Stack has gone meanwhile. */
    private static Optional<Stack> latest(Stack stack, Context<Stack> context) {
        return context.getPrimaryCache()
                .get(ResourceID.fromResource(stack))
                .filter(now ->
                        now.getMetadata().getUid().equals(stack.getMetadata().getUid()));
    }

    private Duration pause(Tracker tracker) {
        return turns.isClosed() ? Duration.ofHours(1) : tracker.schedule.remaining(Instant.now());
    }

    private Tracker tracker(Stack stack) {
        return trackers.compute(
                stack.getMetadata().getUid(),
                (_, known) -> known != null && !known.status.isAbandoned()
                        ? known
                        : new Tracker(
                                stack,
                                new StatusWriter(services.client(), stack),
                                services.metrics(),
                                known == null ? new ReentrantLock() : known.busy));
    }

    /** A run under way goes on to its end, since stopping it would leave half-made objects for the next shard. */
    private void forget(Stack stack) {
        String uid = stack.getMetadata().getUid();
        Tracker tracker = trackers.get(uid);
        if (tracker == null) {
            return;
        }
        tracker.leave();
        Thread.startVirtualThread(() -> {
            tracker.busy.lock();
            try {
                if (tracker.equals(trackers.get(uid))) {
                    new StackFolder(services.dataDirectory(), uid).delete();
                    trackers.remove(uid, tracker);
                }
            } catch (DiagnosticException failure) {
                LOG.warn("{}", failure.getMessage());
            } finally {
                tracker.busy.unlock();
            }
        });
    }
}
