package dev.loam.engine.apply;

import dev.loam.engine.address.ResourceInstance;
import dev.loam.engine.analysis.LocalExec;
import dev.loam.engine.diagnostic.Cancellation;
import dev.loam.engine.eval.Evaluation;
import dev.loam.engine.hcl.Scope;
import dev.loam.engine.plan.ObjectValues;
import dev.loam.engine.plan.ResourceChange;
import dev.loam.engine.plan.Schedule;
import java.util.List;
import java.util.Optional;

/** What the steps of one apply share. */
record Applying(Evaluation evaluation, Schedule schedule, Ledger ledger, ObjectValues values, ApplyListener listener) {
    /** The wait for the state can be long, and a run that was stopped meanwhile starts nothing. */
    void admit(ResourceChange change, boolean creating) {
        ledger.admit(change, creating);
        try {
            evaluation.context().cancellation().check();
        } catch (Cancellation.CancelledException stopped) {
            if (creating) {
                ledger.created(change.instance(), Optional.empty(), true);
            }
            throw stopped;
        }
    }

    void provision(List<LocalExec> provisioners, ResourceInstance address, Scope scope) {
        evaluation.limited(() -> {
            new Provisioners(evaluation.context(), listener, evaluation.warnings()).run(provisioners, address, scope);
            return address;
        });
    }
}
