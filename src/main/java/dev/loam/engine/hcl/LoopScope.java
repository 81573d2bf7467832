package dev.loam.engine.hcl;

import dev.loam.engine.diagnostic.Cancellation;
import dev.loam.engine.value.Value;

/** One turn of a loop. It carries the budget, so that a {@code try} inside the loop draws on the same one. */
record LoopScope(Scope outer, Expression.Iteration names, Value key, Value value, Budget budget) implements Scope {
    @Override
    public Resolved resolve(Expression.Traversal traversal) {
        if (traversal.root().equals(names.valueName())) {
            return new Resolved(value, 0);
        }
        return traversal.root().equals(names.keyName().orElse(null)) ? new Resolved(key, 0) : outer.resolve(traversal);
    }

    @Override
    public HclFunction function(Expression.Call call) {
        return outer.function(call);
    }

    @Override
    public Cancellation cancellation() {
        return outer.cancellation();
    }
}
