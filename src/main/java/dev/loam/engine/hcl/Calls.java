package dev.loam.engine.hcl;

import dev.loam.engine.diagnostic.DiagnosticException;
import dev.loam.engine.value.Sequence;
import dev.loam.engine.value.Type;
import dev.loam.engine.value.Value;
import dev.loam.engine.value.ValueException;
import java.util.ArrayList;
import java.util.List;

final class Calls {
    private Calls() {}

    static Value evaluate(Evaluation evaluation, Expression.Call call, Scope scope) {
        try {
            HclFunction function = scope.function(call);
            return call.expandsLast()
                    ? expandAndInvoke(evaluation, function, call, scope)
                    : invoke(evaluation, function, call.arguments(), scope);
        } catch (DiagnosticException failure) {
            return evaluation.fail(call.range(), failure);
        } catch (HclFunction.ArgumentException failure) {
            Expression culprit = call.arguments().isEmpty()
                    ? call
                    : call.arguments()
                            .get(Math.clamp(failure.index(), 0, call.arguments().size() - 1));
            return evaluation.fail(
                    culprit,
                    scope,
                    "Invalid function argument",
                    "",
                    () -> sentence("Argument " + (failure.index() + 1) + " of " + call.name() + " is invalid: "
                            + failure.getMessage()));
        } catch (ValueException failure) {
            failure.throwIfPastLimit();

            return evaluation.fail(
                    call,
                    scope,
                    "Error in function call",
                    "",
                    () -> sentence("The call to " + call.name() + " failed: " + failure.describe()));
        }
    }

    private static Value expandAndInvoke(
            Evaluation evaluation, HclFunction function, Expression.Call call, Scope scope) {
        List<Expression> arguments = new ArrayList<>(call.arguments());
        Expression last = arguments.removeLast();
        int start = evaluation.checkpoint();
        Value expanded = evaluation.value(last, scope);
        if (evaluation.failedSince(start)) {
            return Value.UNKNOWN;
        }
        if (expanded.unmarked() instanceof Sequence sequence) {
            for (Value element : sequence.elements()) {
                arguments.add(new Expression.Literal(element.marked(expanded.marks()), last.range()));
            }
            return invoke(evaluation, function, arguments, scope);
        }
        boolean mayBeSequence = !expanded.isKnown()
                && switch (expanded.type()) {
                    case Type.Dynamic _, Type.ListType _, Type.SetType _, Type.TupleType _ -> true;
                    case Type.Primitive _, Type.MapType _, Type.ObjectType _ -> false;
                };
        return mayBeSequence
                ? Value.UNKNOWN
                : evaluation.fail(
                        last,
                        scope,
                        "Invalid expanding argument value",
                        "The argument before the three dots must be a list, set or tuple, and not null.");
    }

    private static Value invoke(Evaluation evaluation, HclFunction function, List<Expression> arguments, Scope scope) {
        return switch (function) {
            case HclFunction.Lazy lazy -> lazy.call(arguments, scope);
            case HclFunction.Eager eager -> {
                int start = evaluation.checkpoint();
                List<Value> values = evaluation.values(arguments, scope);
                yield evaluation.failedSince(start) ? Value.UNKNOWN : eager.call(values);
            }
        };
    }

    private static String sentence(String text) {
        return text.endsWith(".") || text.endsWith("?") ? text : text + ".";
    }
}
