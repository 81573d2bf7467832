package dev.loam.engine.eval;

import dev.loam.engine.config.Condition;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.DiagnosticException;
import dev.loam.engine.diagnostic.Diagnostics;
import dev.loam.engine.hcl.Evaluator;
import dev.loam.engine.hcl.Expression;
import dev.loam.engine.hcl.Expressions;
import dev.loam.engine.hcl.Scope;
import dev.loam.engine.value.BoolValue;
import dev.loam.engine.value.Conversion;
import dev.loam.engine.value.StringValue;
import dev.loam.engine.value.Type;
import dev.loam.engine.value.Value;
import dev.loam.engine.value.ValueException;
import dev.loam.engine.value.Values;
import java.util.List;

/** Validations, pre- and postconditions, and assertions. One that is unknown passes, to be checked again in the apply. */
public final class Conditions {
    private Conditions() {}

    /** Throws every failure. */
    public static void check(List<Condition> conditions, Scope scope, String summary) {
        if (!conditions.isEmpty()) {
            Diagnostics failures = new Diagnostics();
            conditions.forEach(condition -> failures.attempt(() -> check(condition, scope, summary)));
            failures.throwIfErrors();
        }
    }

    /** Runs a step whose errors are only warnings. Says whether it had none. */
    public static boolean leniently(Diagnostics warnings, Runnable step) {
        try {
            step.run();
            return true;
        } catch (DiagnosticException failure) {
            warnings.addAll(failure.map(Diagnostic::asWarning).diagnostics());
            return false;
        }
    }

    private static void check(Condition condition, Scope scope, String summary) {
        Value result = typed(condition.condition(), scope, Type.BOOL, "Invalid condition result");
        if (result.unmarked() == BoolValue.FALSE) {
            throw Diagnostic.error(condition.condition().range(), summary, message(condition, scope))
                    .withValues(values(condition.condition(), scope))
                    .exception();
        }
    }

    private static String message(Condition condition, Scope scope) {
        Value message = typed(condition.errorMessage(), scope, Type.STRING, "Invalid error message");
        if (message.isHidden()) {
            return "The error message holds a sensitive value, so it is not shown.";
        }
        return message instanceof StringValue(String text)
                ? text.strip()
                : "The error message is not known until apply.";
    }

    private static List<String> values(Expression expression, Scope scope) {
        return Expressions.traversals(expression).stream()
                .flatMap(traversal -> Evaluator.attempt(traversal, scope)
                        .filter(value -> !value.isHidden())
                        .map(value -> traversal.range().text() + " is " + Values.describe(value))
                        .stream())
                .distinct()
                .toList();
    }

    static Value typed(Expression expression, Scope scope, Type type, String summary) {
        Value value = Evaluator.evaluate(expression, scope);
        if (value.isNull()) {
            throw Diagnostic.error(
                            expression.range(),
                            summary,
                            "The value must be a %s, and it is null.".formatted(type.describe()))
                    .exception();
        }
        try {
            return Conversion.convert(value, type);
        } catch (ValueException misfit) {
            throw Diagnostic.error(
                            expression.range(), summary, "The value is unsuitable: %s.".formatted(misfit.describe()))
                    .exception();
        }
    }
}
