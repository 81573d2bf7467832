package dev.loam.engine.eval;

import dev.loam.engine.address.InstanceKey;
import dev.loam.engine.address.ModuleInstance;
import dev.loam.engine.analysis.Vertex;
import dev.loam.engine.config.Condition;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.Diagnostics;
import dev.loam.engine.hcl.Evaluator;
import dev.loam.engine.hcl.Expression;
import dev.loam.engine.hcl.Expressions;
import dev.loam.engine.hcl.Scope;
import dev.loam.engine.value.BoolValue;
import dev.loam.engine.value.StringValue;
import dev.loam.engine.value.Type;
import dev.loam.engine.value.Value;
import dev.loam.engine.value.Values;
import java.util.List;
import java.util.Optional;

/**
 * Tests the validations, pre- and postconditions or assertions of one object. One that is unknown passes, to be tested again in
 * the apply. One that cannot be evaluated is an error even where its failure would be only a warning.
 */
record Conditions(Evaluation evaluation, Vertex block, ModuleInstance module, InstanceKey key) {
    private static final int LONGEST_MESSAGE = 16_384;

    /** Throws every error. */
    void check(List<Condition> conditions, Scope scope, String summary) {
        if (conditions.isEmpty()) {
            return;
        }
        Checks.Tally tally = evaluation.checks().of(block, module, key);
        Diagnostics errors = new Diagnostics();
        for (Condition condition : conditions) {
            if (!errors.attempt(() -> check(condition, scope, summary, tally, errors))) {
                tally.note(CheckResult.Status.ERROR, Optional.empty());
            }
        }
        errors.throwIfErrors();
    }

    private void check(Condition condition, Scope scope, String summary, Checks.Tally tally, Diagnostics errors) {
        Value result = Required.value(condition.condition(), scope, Type.BOOL, "Invalid condition result");
        if (result.unmarked() == BoolValue.FALSE) {
            Value message = message(condition, scope);
            Optional<String> text = message instanceof StringValue(String given)
                    ? Optional.of(shortened(given.strip()))
                    : Optional.empty();
            Diagnostic failure = Diagnostic.error(
                            condition.condition().range(),
                            summary,
                            text.orElse(
                                    message.isHidden()
                                            ? "The error message holds a sensitive value, so it is not shown."
                                            : "The error message is not known until apply."))
                    .withValues(values(condition.condition(), scope));
            tally.note(CheckResult.Status.FAIL, text);
            if (onlyWarns()) {
                evaluation.warnings().add(failure.asWarning());
            } else {
                errors.add(failure);
            }
            return;
        }
        // As in tofu, a message that is not needed must have a value all the same.
        if (block instanceof Vertex.OfVariable || evaluation.phase() == Phase.VALIDATE) {
            Evaluator.evaluate(condition.errorMessage(), scope);
        } else {
            message(condition, scope);
        }
        if (!result.isKnown() && block instanceof Vertex.OfCheck && tally.status() != CheckResult.Status.FAIL) {
            evaluation
                    .warnings()
                    .add(Diagnostic.warning(
                            condition.condition().range(),
                            "Check block assertion known after apply",
                            "The condition depends on values that only the apply will show."));
        }
        tally.note(result.isKnown() ? CheckResult.Status.PASS : CheckResult.Status.UNKNOWN, Optional.empty());
    }

    private boolean onlyWarns() {
        return block instanceof Vertex.OfCheck
                || (evaluation.phase() == Phase.REFRESH && !(block instanceof Vertex.OfVariable));
    }

    private static Value message(Condition condition, Scope scope) {
        return Required.value(condition.errorMessage(), scope, Type.STRING, "Invalid error message");
    }

    private static String shortened(String text) {
        return text.length() <= LONGEST_MESSAGE
                ? text
                : text.substring(0, text.offsetByCodePoints(LONGEST_MESSAGE, -1)) + "...";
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
}
