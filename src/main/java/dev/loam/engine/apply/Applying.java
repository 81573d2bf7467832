package dev.loam.engine.apply;

import dev.loam.engine.address.ResourceInstance;
import dev.loam.engine.analysis.LocalExec;
import dev.loam.engine.eval.Evaluation;
import dev.loam.engine.hcl.Scope;
import dev.loam.engine.plan.ObjectValues;
import dev.loam.engine.plan.Schedule;
import java.util.List;

/** What the steps of one apply share. */
record Applying(Evaluation evaluation, Schedule schedule, Ledger ledger, ObjectValues values, ApplyListener listener) {
    void provision(List<LocalExec> provisioners, ResourceInstance address, Scope scope) {
        evaluation.limited(() -> {
            new Provisioners(evaluation.context(), listener, evaluation.warnings()).run(provisioners, address, scope);
            return address;
        });
    }
}
