package dev.loam.engine.hcl;

import dev.loam.engine.value.Value;
import java.util.List;

public sealed interface HclFunction {
    /** Takes its arguments as evaluated, and checks their number and converts them itself. */
    non-sealed interface Eager extends HclFunction {
        /** Throws {@link ArgumentException} or {@link ValueException}; the evaluator adds the name and the place. */
        Value call(List<Value> arguments);
    }

    /** Evaluates its own arguments, as {@code try} and {@code can} do. */
    non-sealed interface Lazy extends HclFunction {
        Value call(List<Expression> arguments, Scope scope);
    }

    /** Blames one argument, counted from zero. */
    final class ArgumentException extends RuntimeException {
        private final int index;

        public ArgumentException(int index, String problem) {
            super(problem, null, false, false);
            this.index = index;
        }

        public int index() {
            return index;
        }
    }
}
