package dev.loam.engine.apply;

import dev.loam.engine.address.ModulePath;
import dev.loam.engine.address.ObjectAddress;
import dev.loam.engine.address.ResourceInstance;
import dev.loam.engine.analysis.BlockGraph;
import dev.loam.engine.config.ResourceDeclaration;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.DiagnosticException;
import dev.loam.engine.eval.Complaints;
import dev.loam.engine.eval.Expansion;
import dev.loam.engine.hcl.Scope;
import dev.loam.engine.plan.Action;
import dev.loam.engine.plan.ObjectValues;
import dev.loam.engine.plan.ResourceChange;
import dev.loam.engine.provider.Provider;
import dev.loam.engine.provider.Provider.Remote;
import dev.loam.engine.provider.Reply;
import dev.loam.engine.state.StoredObject;
import dev.loam.engine.value.Marks;
import dev.loam.engine.value.Value;
import dev.loam.engine.value.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Deletes one object, after its destroy provisioners, and records what is left of it. */
record Destroyer(Applying run, ResourceChange change) {
    void destroy() {
        ObjectAddress address = change.action() == Action.CREATE_THEN_DELETE
                ? run.ledger().deposedBy(change.instance())
                : change.address();
        StoredObject stored = run.ledger().find(address).orElseThrow();
        BlockGraph graph = run.evaluation().context().graph();
        ResourceInstance instance = change.instance();
        Provider provider = run.evaluation().providers().get(change.provider());
        if (change.runsDestroyProvisioner()) {
            ModulePath declaredIn = graph.resources().containsKey(instance.block())
                    ? instance.module().path()
                    : graph.removal(instance.block()).orElseThrow().declaredIn();
            Scope scope = run.evaluation()
                    .detachedScope(instance.module(), declaredIn)
                    .with(Expansion.namesOf(instance.key()))
                    .with(Map.of("self", change.before()));
            run.admit(change, false);
            run.listener().started(address, Action.DELETE);
            try {
                run.provision(graph.destroyProvisioners(instance.block()), instance, scope);
            } catch (RuntimeException failure) {
                run.listener().finished(address, Action.DELETE, false);
                throw failure;
            }
        }

        Value none = Value.nullOf(change.type().schema().type());
        Reply<Provider.Applied> reply = run.evaluation().limited(() -> {
            run.admit(change, false);
            if (!change.runsDestroyProvisioner()) {
                run.listener().started(address, Action.DELETE);
            }
            return provider.apply(
                    change.type(),
                    Marks.strip(change.before()),
                    new Remote(none, change.privateData()),
                    none,
                    run.evaluation().meta(instance, change.provider()));
        });
        Complaints complaints = new Complaints(
                address,
                Optional.empty(),
                graph.tree().resource(instance.block()).map(ResourceDeclaration::range),
                run.evaluation().warnings());
        List<Diagnostic> errors = new ArrayList<>(complaints.errors(reply.diagnostics()));
        Remote left = reply.result().object();
        if (!left.value().isNull()) {
            if (errors.isEmpty()) {
                errors.add(complaints.error(
                        "Provider returned invalid result object after apply",
                        "%s kept an object that it was to delete. This is a fault in the provider."
                                .formatted(change.provider())));
            }
            Remote marked = new Remote(
                    run.values().marked(change.type().schema(), Values.unknownAsNull(left.value()), change.before()),
                    left.privateData());
            run.ledger()
                    .put(
                            address,
                            Optional.of(run.values()
                                    .stored(
                                            stored.provider(),
                                            change.type(),
                                            marked,
                                            ObjectValues.Standing.of(stored),
                                            stored.otherFields())));
        } else if (errors.isEmpty()) {
            run.ledger().put(address, Optional.empty());
        }
        run.listener().finished(address, Action.DELETE, errors.isEmpty());
        if (!errors.isEmpty()) {
            throw new DiagnosticException(errors);
        }
    }
}
