package dev.loam.engine.hcl;

import dev.loam.engine.diagnostic.Cancellation;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.DiagnosticException;
import dev.loam.engine.diagnostic.SourceRange;
import dev.loam.engine.value.BoolValue;
import dev.loam.engine.value.Mark;
import dev.loam.engine.value.Value;
import dev.loam.engine.value.Values;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Each method throws a {@link DiagnosticException} with all the errors of the expression. */
public final class Evaluator {
    /** Stands for the detail of an error that arose from an element of a hidden collection. */
    public static final String WITHHELD = "The details are left out, because they could show a sensitive value.";

    private static final int REFERENCES_SHOWN = 8;

    private static final Scope NO_NAMES = new Scope() {
        private final Cancellation never = new Cancellation();

        @Override
        public Resolved resolve(Expression.Traversal traversal) {
            throw Diagnostic.error(
                            traversal.range(),
                            "Variables not allowed",
                            "Only a constant can stand here. If this is meant as text, put it in quotes.")
                    .exception();
        }

        @Override
        public HclFunction function(Expression.Call call) {
            throw Diagnostic.error(call.range(), "Function calls not allowed", "Only a constant can stand here.")
                    .exception();
        }

        @Override
        public Cancellation cancellation() {
            return never;
        }
    };

    private Evaluator() {}

    public static Value evaluate(Expression expression, Scope scope) {
        return scope.memory().measure(() -> {
            Evaluation evaluation = new Evaluation(scope, true);
            return evaluation.orThrow(evaluation.value(expression, scope));
        });
    }

    /** Without names or functions. A string in JSON is then plain text and no template. */
    public static Value constant(Expression expression) {
        Evaluation evaluation = new Evaluation(NO_NAMES, false);
        return evaluation.orThrow(evaluation.value(expression, NO_NAMES));
    }

    /** A constant, hidden if a Secret holds its file. Truth values and null reveal nothing. */
    public static Value writtenAt(SourceRange place, Value constant) {
        return place.file().isSecret() && !constant.isNull() && !(constant instanceof BoolValue)
                ? constant.marked(Mark.SECRET)
                : constant;
    }

    /** Empty if it fails. Spends nothing on a message. Only a {@link Limits.ExceededException} gets through. */
    public static Optional<Value> attempt(Expression expression, Scope scope) {
        Evaluation evaluation = new Evaluation(scope, true);
        Value value = evaluation.value(expression, scope);
        return evaluation.failedSince(0) ? Optional.empty() : Optional.of(value);
    }

    public static Value traverse(Value value, List<Expression.Step> steps) {
        Evaluation evaluation = new Evaluation(NO_NAMES, true);
        return evaluation.orThrow(new Lookup(evaluation, null, NO_NAMES).steps(value, steps, 0));
    }

    /** Sentences for {@link Diagnostic#values}. A reference that fails is shown as far as it has a value. */
    public static List<String> describeReferences(Expression expression, Scope scope) {
        Set<String> sentences = new LinkedHashSet<>();
        for (Expression.Traversal traversal : Expressions.traversals(expression)) {
            if (sentences.size() == REFERENCES_SHOWN) {
                break;
            }
            describe(traversal, scope).ifPresent(sentences::add);
        }
        return List.copyOf(sentences);
    }

    private static Optional<String> describe(Expression.Traversal traversal, Scope scope) {
        Scope.Resolved resolved;
        try {
            resolved = scope.resolve(traversal);
        } catch (DiagnosticException unresolved) {
            return Optional.empty();
        }
        Evaluation evaluation = new Evaluation(scope, true);
        Lookup lookup = new Lookup(evaluation, null, scope);
        Value value = resolved.value();
        int used = resolved.stepsUsed();
        for (; used < traversal.steps().size(); used++) {
            Value part = lookup.step(value, traversal.steps().get(used));
            if (evaluation.failedSince(0)) {
                break;
            }
            value = part;
        }
        Expression.Traversal reached =
                new Expression.Traversal(traversal.root(), traversal.steps().subList(0, used), traversal.range());
        return Optional.of(Expressions.text(reached) + " is " + Values.describe(value));
    }
}
