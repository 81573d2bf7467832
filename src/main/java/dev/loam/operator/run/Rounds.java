package dev.loam.operator.run;

import dev.loam.api.Annotations;
import dev.loam.api.Reasons;
import dev.loam.api.StackSpec;
import dev.loam.api.StackStatus.PlanSummary;
import dev.loam.api.StackStatus.Risk;
import dev.loam.api.StateSettings;
import dev.loam.engine.address.Addresses;
import dev.loam.engine.apply.ApplyResult;
import dev.loam.engine.plan.OutputChange;
import dev.loam.engine.plan.Plan;
import dev.loam.engine.plan.PlanOptions;
import dev.loam.engine.state.State;
import dev.loam.engine.value.Value;
import dev.loam.kube.state.StoredState;
import dev.loam.operator.policy.ClearText;
import dev.loam.operator.policy.Footprint;
import dev.loam.operator.policy.PlanSummaries;
import dev.loam.operator.policy.Policy;
import dev.loam.operator.policy.Risks;
import dev.loam.operator.report.Outcome;
import dev.loam.operator.report.RunFailure;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Plans, decides and applies, and again while a part was put off or a correction of drift is still to be confirmed. */
final class Rounds {
    private static final int MOST_ROUNDS = 20;

    /** How the rounds ended, and the root outputs with their marks if they ended well. */
    record Result(Outcome outcome, Map<String, Value> outputs) {
        Result(Outcome outcome) {
            this(outcome, Map.of());
        }
    }

    private final RunContext context;
    private final StateSession session;
    private final Workbench bench;
    private final Memory memory;
    private final Policy policy;
    private final Requests requests;
    private final ProviderMemory providers;
    private final Applying applying;
    private final boolean destroying;
    private final String inputs;
    private final String inputsAndFiles;

    private Footprint corrected = Footprint.NONE;
    private Optional<String> applied = Optional.empty();

    Rounds(RunContext context, StateSession session, Workbench bench) {
        this.context = context;
        this.session = session;
        this.bench = bench;
        memory = session.memory();
        policy = new Policy(context.stack);
        requests = new Requests(context, memory);
        providers = new ProviderMemory(
                memory, bench.materials().addSurroundings(memory.digest()).finish());
        applying = new Applying(context, session, bench, providers);
        destroying = context.stack.isMarkedForDeletion();
        inputs = bench.inputsDigest(memory);
        inputsAndFiles = memory.digest()
                .add(inputs)
                .add(bench.materials().source().digest())
                .finish();
    }

    Result run() {
        Optional<Plan> previous = Optional.empty();
        for (int round = 1; round <= MOST_ROUNDS; round++) {
            Plan plan = plan();
            requireProgress(plan, previous);
            Optional<Result> end = decide(plan);
            if (end.isPresent()) {
                return end.get();
            }
            previous = Optional.of(plan);
        }
        throw new RunFailure(
                Reasons.APPLY_FAILED,
                "There are still changes after " + MOST_ROUNDS + " rounds of planning and applying.");
    }

    private Plan plan() {
        StackSpec spec = bench.materials().spec();
        Memory.Held held = memory.held;
        PlanOptions options = new PlanOptions(
                destroying ? PlanOptions.Mode.DESTROY : PlanOptions.Mode.NORMAL,
                Requests.parse("spec.targets", destroying ? List.of() : spec.targets(), Addresses::target),
                Requests.parse("spec.excludes", destroying ? List.of() : spec.excludes(), Addresses::target),
                destroying ? List.of() : requests.replacements(),
                true,
                !destroying,
                providers.recall(context.redactor),
                held != null && held.inputs().equals(inputs) ? Instant.parse(held.time()) : Instant.now());
        try {
            Plan plan = RunFailure.during(
                    Reasons.PLAN_FAILED, () -> bench.run().plan(session.stored().snapshot(), options));
            context.redactor.hide(plan);
            new Warnings(context, memory)
                    .tell(Stream.of(session.stored().warnings(), bench.warnings(), plan.warnings())
                            .flatMap(List::stream)
                            .toList());
            return plan;
        } finally {
            context.secrets.addKeys(bench.run().secretKeys());
        }
    }

    /** A round makes no progress if it puts off the same parts, and changes only what the last one changed. */
    private static void requireProgress(Plan plan, Optional<Plan> previous) {
        if (plan.deferred().isEmpty()) {
            return;
        }
        Footprint changes = Footprint.of(plan);
        boolean repeats = previous.filter(last -> last.deferred().equals(plan.deferred())
                        && changes.overlap(Footprint.of(last)).equals(changes))
                .isPresent();
        if (!plan.hasChanges() || repeats) {
            throw RunFailure.of(Reasons.PLAN_FAILED, plan.deferred());
        }
    }

    /** Empty if another round must follow. */
    private Optional<Result> decide(Plan plan) {
        StoredState stored = session.stored();
        boolean newInputs = destroying
                || !memory.applied.equals(inputsAndFiles)
                || !plan.options().replace().isEmpty();
        boolean mayStore = context.stack.getSpec().applyPolicy() != StackSpec.ApplyPolicy.PLAN_ONLY;
        boolean hasUpkeep = mayStore
                && (stored.needsMove() || !stored.unresolved().isEmpty() || (newInputs && plan.changesState()));
        if (!plan.hasChanges() && !Risks.hasGoneObjects(plan) && !hasUpkeep) {
            return Optional.of(settle(plan, stored.snapshot().state(), plannedOutputs(plan)));
        }
        if (!destroying
                && context.stack.getSpec().state().kind() == StateSettings.Kind.CONFIG_MAP
                && session.passphrases().current().isEmpty()) {
            ClearText.refuseHiddenValues(plan, context.redactor);
        }
        List<Risk> risks = new Risks(
                        plan,
                        stored.unresolved(),
                        memory.deleting,
                        instance -> providers.isAsLastTime(instance, plan),
                        notConverging(plan))
                .find();
        PlanSummary summary =
                PlanSummaries.of(plan, risks, memory.digest().add(inputs).add(String.valueOf(memory.epoch)));
        Policy.Cause cause = cause(plan, summary, newInputs);
        if (plan.hasChanges() || !risks.isEmpty()) {
            Optional<Outcome.Held> held = policy.hold(summary, cause, memory.usedApproval);
            if (held.isPresent()) {
                return Optional.of(new Result(new Holding(context, session, bench).hold(plan, held.get(), inputs)));
            }
        } else if (!mayStore) {
            return Optional.of(settle(plan, stored.snapshot().state(), plannedOutputs(plan)));
        }
        return apply(plan, summary, cause == Policy.Cause.DRIFT && plan.hasChanges());
    }

    private Optional<Result> apply(Plan plan, PlanSummary summary, boolean correctsDrift) {
        Optional<ApplyResult> result = applying.apply(plan, summary, correctsDrift, policy.approves(summary));
        if (result.isEmpty()) {
            return Optional.of(new Result(new Outcome.Interrupted()));
        }
        if (plan.hasChanges()) {
            applied = Optional.of(Applying.describe(summary, correctsDrift));
        }
        if (!plan.deferred().isEmpty()) {
            return Optional.empty();
        }
        if (correctsDrift) {
            memory.applied = inputsAndFiles;
            corrected = corrected.plus(Footprint.of(plan));
            return Optional.empty();
        }
        return Optional.of(settle(plan, result.get().state(), result.get().outputs()));
    }

    private Footprint notConverging(Plan plan) {
        Footprint repeated =
                corrected.touchesNothing() ? Footprint.NONE : Footprint.of(plan).overlap(corrected);
        if (!repeated.touchesNothing()) {
            memory.notConverging = new Memory.Repeats(inputs, repeated);
        }
        Memory.Repeats known = memory.notConverging;
        return known != null && known.inputs().equals(inputs) && !destroying ? known.changes() : Footprint.NONE;
    }

    private Policy.Cause cause(Plan plan, PlanSummary summary, boolean newInputs) {
        Memory.Held held = memory.held;
        // A commit that leaves the plan as it was, such as the one that approves it, does not make drift a new input.
        if (!newInputs || (held != null && held.drift() && held.id().equals(summary.id()))) {
            return Policy.Cause.DRIFT;
        }
        boolean undoesDrift = policy.reportsDrift()
                && !destroying
                && !Footprint.of(plan)
                        .overlap(memory.reportedDrift)
                        .plus(Footprint.ofUndoneDrift(plan))
                        .touchesNothing();
        return undoesDrift ? Policy.Cause.NEW_INPUTS_AND_DRIFT : Policy.Cause.NEW_INPUTS;
    }

    private Result settle(Plan plan, State state, Map<String, Value> outputs) {
        if (!plan.hasChanges()) {
            providers.remember(plan, plan.providerConfigurations());
            requests.handle(Annotations.REPLACE);
        }
        if (!memory.applied.equals(inputsAndFiles)) {
            context.secrets.noteComing(plan, memory);
            context.secrets.noteStored(state, memory);
        }
        SecretText.noteOutputs(outputs, state, memory);
        providers.prune(plan.providerConfigurations().keySet(), state);
        new Holding(context, session, bench).clear();
        memory.applied = inputsAndFiles;
        memory.notConverging = null;
        memory.deleting.clear();
        new DestroyKit(context, session).keep(bench.materials());
        return new Result(new Outcome.Settled(applied), outputs);
    }

    private static Map<String, Value> plannedOutputs(Plan plan) {
        return plan.outputs().stream().collect(Collectors.toMap(OutputChange::name, OutputChange::after));
    }
}
