package dev.loam.engine.function;

import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.DiagnosticException;
import dev.loam.engine.diagnostic.Diagnostics;
import dev.loam.engine.diagnostic.SourceRange;
import dev.loam.engine.hcl.Evaluator;
import dev.loam.engine.hcl.Expression;
import dev.loam.engine.hcl.HclFunction;
import dev.loam.engine.hcl.Scope;
import dev.loam.engine.value.Type;
import dev.loam.engine.value.Value;
import dev.loam.engine.value.ValueException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The two functions that evaluate their own arguments. A result with unknowns may still fail, so it decides nothing. */
enum Attempts implements HclFunction.Lazy {
    TRY {
        @Override
        public Value call(List<Expression> arguments, Scope scope) {
            if (arguments.isEmpty()) {
                throw new ValueException("it needs at least one argument");
            }
            for (Expression argument : arguments) {
                Optional<Value> result = Evaluator.attempt(argument, scope);
                if (result.isPresent()) {
                    return result.get().isWhollyKnown() ? result.get() : Value.UNKNOWN;
                }
            }
            throw new AllFailed(arguments, scope);
        }
    },
    CAN {
        @Override
        public Value call(List<Expression> arguments, Scope scope) {
            if (arguments.size() != 1) {
                throw new ValueException("it takes exactly one argument");
            }
            Optional<Value> result = Evaluator.attempt(arguments.getFirst(), scope);
            return result.isEmpty() || result.get().isWhollyKnown()
                    ? Value.of(result.isPresent())
                    : Value.unknown(Type.BOOL);
        }
    };

    /** Evaluates again for the reasons only when asked, since an enclosing {@code try} has no use for them. */
    private static final class AllFailed extends DiagnosticException {
        private static final int LONGEST_REASON = 2000;

        private final List<Expression> arguments;
        private final Scope scope;
        private @Nullable List<Diagnostic> explained;

        AllFailed(List<Expression> arguments, Scope scope) {
            super(List.of());
            this.arguments = arguments;
            this.scope = scope;
        }

        @Override
        public List<Diagnostic> diagnostics() {
            if (explained == null) {
                StringBuilder detail = new StringBuilder("Call to function \"try\" failed: no expression succeeded:");
                for (Expression argument : arguments) {
                    Diagnostics reasons = new Diagnostics();
                    reasons.attempt(() -> Evaluator.evaluate(argument, scope));
                    for (Diagnostic reason : reasons.toList()) {
                        String line = reason.toString();
                        detail.append("\n- ").append(line, 0, Math.min(line.length(), LONGEST_REASON));
                    }
                }
                SourceRange all =
                        arguments.getFirst().range().through(arguments.getLast().range());
                explained = List.of(Diagnostic.error(all, "Error in function call", detail.toString()));
            }
            return explained;
        }
    }
}
