package dev.loam.engine.hcl;

import dev.loam.engine.diagnostic.Cancellation;
import dev.loam.engine.value.Memory;
import dev.loam.engine.value.Value;
import java.util.Map;

/** Gives the names in an expression their meaning. A name that has none throws a {@link DiagnosticException}. */
public interface Scope {
    /** @param stepsUsed how many of the traversal's steps led to the value; the evaluator takes the rest */
    record Resolved(Value value, int stepsUsed) {}

    Resolved resolve(Expression.Traversal traversal);

    HclFunction function(Expression.Call call);

    Cancellation cancellation();

    /** Where what its expressions make is counted. A scope that is used only within another need not say. */
    default Memory memory() {
        return Memory.UNMEASURED;
    }

    /** This scope with more root names, which hide its own. */
    default Scope with(Map<String, Value> names) {
        Scope outer = this;
        return new Scope() {
            @Override
            public Resolved resolve(Expression.Traversal traversal) {
                Value value = names.get(traversal.root());
                return value == null ? outer.resolve(traversal) : new Resolved(value, 0);
            }

            @Override
            public HclFunction function(Expression.Call call) {
                return outer.function(call);
            }

            @Override
            public Cancellation cancellation() {
                return outer.cancellation();
            }

            @Override
            public Memory memory() {
                return outer.memory();
            }
        };
    }
}
