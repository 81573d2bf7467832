package dev.loam.engine.plan;

import dev.loam.engine.address.BlockSet;
import dev.loam.engine.address.ObjectAddress;
import dev.loam.engine.analysis.CompiledResource;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.eval.Guard;
import dev.loam.engine.eval.Instance;
import dev.loam.engine.plan.ObjectValues.Standing;
import dev.loam.engine.plan.Refresher.Refreshed;
import dev.loam.engine.plan.ResourceChange.Reason;
import dev.loam.engine.provider.Provider.Remote;
import dev.loam.engine.state.StoredObject;
import dev.loam.engine.value.Mark;
import dev.loam.engine.value.Marks;
import dev.loam.engine.value.Value;
import java.util.Optional;

/** Refreshes or imports one configured instance of a managed resource, and decides its action. */
record ManagedPlanner(Draft draft, Instance instance) {
    void plan(Optional<String> importId) {
        check(draft, instance::checkPreconditions);
        Value value = draft.evaluation.limited(
                () -> draft.options.mode() == PlanOptions.Mode.NORMAL ? change(importId) : asItIs());
        instance.publish(value);
        check(draft, () -> instance.checkPostconditions(value));
    }

    /** No condition stands in the way of a destroy, not even one that cannot be evaluated. */
    static void check(Draft draft, Runnable conditions) {
        if (draft.options.mode() == PlanOptions.Mode.DESTROY) {
            Guard.leniently(draft.evaluation.warnings(), conditions);
        } else {
            conditions.run();
        }
    }

    static void checkMayDestroy(CompiledResource resource, ObjectAddress address) {
        if (resource.lifecycle().preventDestroy()) {
            throw Diagnostic.error(
                            resource.range(),
                            "Instance cannot be destroyed",
                            "%s has lifecycle.prevent_destroy set, and the plan would destroy it. Change the configuration so that it stays, or remove that setting."
                                    .formatted(address))
                    .exception();
        }
    }

    private Value asItIs() {
        Optional<Refreshed> found = refresh();
        if (found.isEmpty()) {
            draft.note(instance.address(), Action.CREATE);
        }
        Value value = found.map(refreshed -> refreshed.object().value())
                .orElseGet(() -> Value.unknown(instance.resource().schema().type()));
        draft.settled.put(instance.address(), value);
        return value;
    }

    private Value change(Optional<String> requestedImport) {
        CompiledResource resource = instance.resource();
        ObjectAddress address = ObjectAddress.current(instance.address());
        Standing configured = draft.standing(resource.block(), false);
        Value configuration = instance.configuration();
        Optional<String> importId = requestedImport.filter(_ -> !draft.objects.containsKey(address));
        Optional<Refreshed> prior = importId.map(
                        id -> Refresher.of(draft, instance).adopt(id, configuration, configured))
                .or(this::refresh);
        boolean tainted = prior.filter(found -> found.stored().tainted()).isPresent();
        boolean requested = draft.options.replace().contains(instance.address());
        boolean triggered = Triggers.fire(draft, instance);

        Remote current =
                prior.filter(_ -> !tainted).map(Refreshed::object).orElseGet(() -> Differ.nothing(resource.schema()));
        Differ.Difference difference =
                new Differ(instance, configuration, draft.objectValues).against(current, requested || triggered);
        Value after = difference.planned().value();
        Action action = difference.action();
        Reason reason = Reason.NONE;
        if (tainted || action.replaces()) {
            checkMayDestroy(resource, address);
            action = configured.createBeforeDestroy() ? Action.CREATE_THEN_DELETE : Action.DELETE_THEN_CREATE;
            reason = triggered
                    ? Reason.REPLACE_BY_TRIGGERS
                    : tainted
                            ? Reason.REPLACE_BECAUSE_TAINTED
                            : requested ? Reason.REPLACE_BY_REQUEST : Reason.REPLACE_BECAUSE_CANNOT_UPDATE;
        } else if (action == Action.NO_OP) {
            StoredObject stored = prior.orElseThrow().stored();
            StoredObject kept = configured.applyTo(stored, after);
            draft.objects.put(address, kept.equals(stored) ? stored : kept);
            draft.settled.put(instance.address(), after);
        }
        Value before = prior.map(found -> shown(found, after)).orElse(current.value());
        boolean provisioned = action == Action.DELETE_THEN_CREATE
                && !tainted
                && !draft.graph.destroyProvisioners(resource.block()).isEmpty();
        draft.add(new ResourceChange(
                address,
                draft.moves.origin(instance.address()),
                instance.providerInstance(),
                resource.type(),
                action,
                reason,
                before,
                after,
                difference.replacePaths(),
                importId,
                difference.planned().privateData(),
                provisioned));
        return after;
    }

    /** What will come from a Secret probably did before. */
    private Value shown(Refreshed prior, Value after) {
        return Marks.apply(
                draft.objectValues.hiddenAsStored(prior.object().value(), prior.stored()),
                Marks.pathsWith(after, Mark.SECRET),
                Mark.SECRET);
    }

    /** Until its change is applied, an object depends on what it used to and on what it will. */
    private Optional<Refreshed> refresh() {
        StoredObject stored = draft.objects.get(ObjectAddress.current(instance.address()));
        if (stored == null) {
            return Optional.empty();
        }
        Standing configured = draft.standing(instance.resource().block(), stored.tainted());
        BlockSet dependencies = configured.dependencies().union(stored.dependencies());
        Optional<Refreshed> refreshed = Refresher.of(draft, instance)
                .refresh(stored, new Standing(stored.tainted(), dependencies, configured.createBeforeDestroy()));
        refreshed.ifPresent(found -> draft.claimed.put(instance.address(), found));
        return refreshed;
    }
}
