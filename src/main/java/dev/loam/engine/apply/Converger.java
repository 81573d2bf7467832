package dev.loam.engine.apply;

import dev.loam.engine.address.ResourceBlock;
import dev.loam.engine.analysis.LocalExec;
import dev.loam.engine.change.Compatibility;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.DiagnosticException;
import dev.loam.engine.eval.Instance;
import dev.loam.engine.plan.Action;
import dev.loam.engine.plan.ApplyStep;
import dev.loam.engine.plan.Differ;
import dev.loam.engine.plan.ObjectValues.Standing;
import dev.loam.engine.plan.ResourceChange;
import dev.loam.engine.provider.Provider;
import dev.loam.engine.provider.Provider.Remote;
import dev.loam.engine.provider.Reply;
import dev.loam.engine.schema.Schema;
import dev.loam.engine.state.StoredObject;
import dev.loam.engine.value.Equality;
import dev.loam.engine.value.Marks;
import dev.loam.engine.value.Value;
import dev.loam.engine.value.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Creates or updates one instance: plans it again with what is known by now, holds that against the plan, applies and records. */
final class Converger {
    /** @param answered false if the provider may have acted without saying so */
    private record Outcome(Remote object, List<Diagnostic> errors, boolean answered) {}

    private final Applying run;
    private final Instance instance;
    private final ResourceChange change;
    private final Schema schema;
    private final boolean creating;
    private final List<LocalExec> provisioners;

    Converger(Applying run, Instance instance, ResourceChange change) {
        this.run = run;
        this.instance = instance;
        this.change = change;
        this.schema = change.type().schema();
        this.creating = change.action().creates();
        this.provisioners = creating
                ? instance.resource().provisioners().stream()
                        .filter(provisioner -> !provisioner.declaration().onDestroy())
                        .toList()
                : List.of();
    }

    void converge() {
        instance.checkPreconditions();
        Value configuration = instance.configuration();
        Optional<StoredObject> stored =
                creating ? Optional.empty() : run.ledger().find(change.address());
        Remote prior = stored.map(object -> new Remote(change.before(), object.privateData()))
                .orElseGet(() -> Differ.nothing(schema));
        Outcome outcome = run.evaluation().limited(() -> apply(prior, configuration));
        Value value = outcome.object().value();

        // Until its provisioners have run, a new object counts as tainted, so that a crash among them is made good.
        Optional<StoredObject> result = Optional.of(outcome.object())
                .filter(_ -> !value.isNull())
                .map(object ->
                        store(object, creating && (!outcome.errors().isEmpty() || !provisioners.isEmpty()), stored));
        if (creating) {
            run.ledger().created(change.instance(), result, outcome.answered());
        } else if (result.isPresent()) {
            run.ledger().put(change.address(), result);
        }
        if (!outcome.errors().isEmpty()) {
            throw new DiagnosticException(outcome.errors());
        }
        instance.publish(value);
        if (!provisioners.isEmpty()) {
            boolean provisioned = false;
            try {
                run.provision(provisioners, change.instance(), instance.scope().with(Map.of("self", value)));
                run.ledger().put(change.address(), Optional.of(store(outcome.object(), false, stored)));
                provisioned = true;
            } finally {
                run.listener().finished(change.address(), Action.CREATE, provisioned);
            }
        }
        instance.checkPostconditions(value);
    }

    private Outcome apply(Remote prior, Value configuration) {
        if (!configuration.isWhollyKnown()) {
            throw instance.complaints()
                    .error(
                            "Configuration is not known at apply",
                            "It refers to an instance that this plan leaves out. Plan without targets or excludes.")
                    .exception();
        }
        if (!instance.providerInstance().equals(change.provider())) {
            throw instance.complaints()
                    .error(
                            "Provider instance changed since the plan",
                            "The plan chose %s, and the key now picks another. Plan again."
                                    .formatted(change.provider()))
                    .exception();
        }
        Differ.Difference difference = new Differ(instance, configuration, run.values()).against(prior, false);
        Remote planned = difference.planned();
        Value bare = Marks.strip(planned.value());
        boolean showValues = !configuration.isHidden() && !planned.value().isHidden();
        List<String> deviations = difference.action().replaces()
                ? List.of("the planned update has become a replacement")
                : Compatibility.check(schema, Marks.strip(change.after()), bare, showValues);
        if (!deviations.isEmpty()) {
            throw Differ.providerFault(instance, "Provider produced inconsistent final plan", deviations);
        }
        Value before = Marks.strip(prior.value());
        if (!creating && Equality.certainlyEqual(before, bare)) {
            return new Outcome(new Remote(planned.value(), prior.privateData()), List.of(), true);
        }

        run.admit(change, creating);
        run.listener().started(change.address(), creating ? Action.CREATE : Action.UPDATE);
        Reply<Provider.Applied> reply = instance.provider()
                .apply(
                        change.type(),
                        before,
                        new Remote(bare, planned.privateData()),
                        Marks.strip(configuration),
                        instance.meta());
        List<Diagnostic> errors = new ArrayList<>(instance.complaints().errors(reply.diagnostics()));
        Value result = reply.result().object().value();
        if (errors.isEmpty()) {
            errors.addAll(faults(bare, reply.result(), showValues));
        }
        if (!errors.isEmpty() || provisioners.isEmpty()) {
            run.listener().finished(change.address(), creating ? Action.CREATE : Action.UPDATE, errors.isEmpty());
        }
        // A create that was cut short by Stop can leave an object behind although the provider reports none.
        boolean certain = reply.result().answered()
                && !(result.isNull()
                        && run.evaluation().context().cancellation().isCancelled());
        return new Outcome(
                new Remote(
                        run.values().marked(schema, Values.unknownAsNull(result), planned.value()),
                        reply.result().object().privateData()),
                errors,
                certain);
    }

    private List<Diagnostic> faults(Value planned, Provider.Applied applied, boolean showValues) {
        Value result = applied.object().value();
        if (result.isNull() || !result.isWhollyKnown()) {
            return Differ.providerFault(
                            instance,
                            "Provider returned invalid result object after apply",
                            List.of(result.isNull() ? "it returned no object" : "it left values unknown"))
                    .diagnostics();
        }
        return applied.legacy()
                ? List.of()
                : Differ.providerFault(
                                instance,
                                "Provider produced inconsistent result after apply",
                                Compatibility.check(schema, planned, result, showValues))
                        .diagnostics();
    }

    private StoredObject store(Remote object, boolean tainted, Optional<StoredObject> earlier) {
        ResourceBlock block = instance.resource().block();
        Standing standing = new Standing(
                tainted,
                run.evaluation().context().graph().dependencies().of(block),
                run.schedule().createdFirst().contains(new ApplyStep.Converge(change.address())));
        return run.values()
                .stored(
                        change.provider(),
                        change.type(),
                        object,
                        standing,
                        earlier.map(StoredObject::otherFields).orElse(Map.of()));
    }
}
