package dev.loam.operator.run;

import dev.loam.api.Annotations;
import dev.loam.api.Reasons;
import dev.loam.api.StackStatus.PlanSummary;
import dev.loam.engine.address.ResourceInstance;
import dev.loam.engine.apply.ApplyResult;
import dev.loam.engine.plan.Plan;
import dev.loam.engine.plan.ResourceChange;
import dev.loam.kube.state.LockedState;
import dev.loam.operator.report.ApplyProgress;
import dev.loam.operator.report.RunFailure;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Applies one plan under the lock, having first stored all that a run after a crash would need to know. */
record Applying(RunContext context, StateSession session, Workbench bench, ProviderMemory providers) {
    /** Empty if the plan is out of date, and nothing was done. */
    Optional<ApplyResult> apply(Plan plan, PlanSummary summary, boolean correctsDrift, boolean approved) {
        context.cancellation.check();
        Optional<LockedState> lock = context.isSuperseded.getAsBoolean() ? Optional.empty() : session.lock("apply");
        if (lock.isEmpty()) {
            return Optional.empty();
        }
        prepare(plan, summary, approved);
        dropUnwantedCreates(plan, lock.get());
        if (plan.hasChanges()) {
            String message = (correctsDrift ? "Correcting drift: " : "Applying: ") + summary.counts() + ".";
            context.report.applying(message, correctsDrift, ApplyProgress.steps(plan));
            context.journal.normal(correctsDrift ? Reasons.DRIFT_DETECTED : "Applying", message + addresses(summary));
        }
        ApplyResult result = run(plan, lock.get());
        if (!result.succeeded()) {
            throw RunFailure.of(Reasons.APPLY_FAILED, result.diagnostics());
        }
        if (plan.hasChanges()) {
            context.report.applied(describe(summary, correctsDrift));
        }
        if (correctsDrift) {
            context.services.metrics().driftCorrected();
        }
        return Optional.of(result);
    }

    static String describe(PlanSummary summary, boolean correctsDrift) {
        return "%s: %d added, %d changed, %d destroyed."
                .formatted(
                        correctsDrift ? "Corrected drift" : "Applied",
                        summary.add(),
                        summary.change(),
                        summary.destroy());
    }

    private void prepare(Plan plan, PlanSummary summary, boolean approved) {
        Memory memory = session.memory();
        new Holding(context, session, bench).clear();
        if (approved) {
            memory.usedApproval = summary.id();
            context.stack
                    .annotation(Annotations.APPROVE)
                    .filter(id -> id.strip().equals(summary.id()))
                    .ifPresent(id -> context.report.handled(Annotations.APPROVE, id));
        }
        memory.applied = "";
        memory.notConverging = null;
        deleted(plan).forEach(instance -> memory.deleting.add(instance.toString()));
        if (plan.deferred().isEmpty()) {
            new Requests(context, memory).handle(Annotations.REPLACE);
        }
        providers.remember(plan, plan.providerConfigurations());
        context.secrets.noteComing(plan, memory);
        new DestroyKit(context, session).keep(bench.materials());
        session.saveMemory();
    }

    private ApplyResult run(Plan plan, LockedState lock) {
        Memory memory = session.memory();
        try (ApplyProgress progress = new ApplyProgress(
                ApplyProgress.steps(plan),
                context.stack.getSpec(),
                context.report,
                context.journal,
                context.services.metrics())) {
            ApplyResult result = bench.run().apply(plan, lock.recorder(plan.stored()), progress);
            context.redactor.hide(result.state());
            result.outputs().values().forEach(context.redactor::hide);
            result.providerConfigurations().values().forEach(context.redactor::hide);
            providers.remember(plan, result.providerConfigurations());
            context.secrets.noteStored(result.state(), memory);
            deleted(plan)
                    .filter(instance -> !progress.failed(instance))
                    .forEach(instance -> memory.deleting.remove(instance.toString()));
            if (plan.options().replace().stream().anyMatch(progress::touched)) {
                new Requests(context, memory).handle(Annotations.REPLACE);
            } else if (!result.succeeded() && !plan.options().replace().isEmpty()) {
                new Requests(context, memory).reopen(Annotations.REPLACE);
            }
            return result;
        } finally {
            session.refresh();
        }
    }

    private static Stream<ResourceInstance> deleted(Plan plan) {
        return plan.changes().stream()
                .filter(change -> change.action().deletes())
                .map(ResourceChange::instance);
    }

    /** A create that was cut off, and that the configuration no longer asks for, would be noted for ever. */
    private void dropUnwantedCreates(Plan plan, LockedState lock) {
        if (!plan.deferred().isEmpty()
                || !plan.options().targets().isEmpty()
                || !plan.options().excludes().isEmpty()) {
            return;
        }
        Set<ResourceInstance> unwanted = new TreeSet<>(session.stored().unresolved());
        plan.changes().stream()
                .filter(change -> change.action().creates() || change.importId().isPresent())
                .forEach(change -> unwanted.remove(change.instance()));
        if (!unwanted.isEmpty()) {
            tellUnrecorded(context, unwanted);
            lock.dropUnresolved(unwanted);
        }
    }

    static void tellUnrecorded(RunContext context, Set<ResourceInstance> instances) {
        context.journal.warning(
                "PossiblyUnrecorded",
                "These were being created when a run was cut off. They may exist, and Loam does not manage them: "
                        + instances.stream().map(ResourceInstance::toString).collect(Collectors.joining(", ")));
    }

    private static String addresses(PlanSummary summary) {
        return summary.changes().stream()
                .limit(10)
                .map(change -> "\n" + change.action() + " " + change.address())
                .collect(Collectors.joining());
    }
}
