package dev.loam.engine.eval;

import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.hcl.Evaluator;
import dev.loam.engine.hcl.Expression;
import dev.loam.engine.hcl.Scope;
import dev.loam.engine.value.Conversion;
import dev.loam.engine.value.Type;
import dev.loam.engine.value.Value;
import dev.loam.engine.value.ValueException;

/** Arguments that must be of one type, and not null. */
final class Required {
    private Required() {}

    static Value value(Expression expression, Scope scope, Type type, String summary) {
        Value value = Evaluator.evaluate(expression, scope);
        if (value.isNull()) {
            throw Diagnostic.error(
                            expression.range(),
                            summary,
                            "The value must be a %s, and it is null.".formatted(type.describe()))
                    .exception();
        }
        return converted(value, type, expression, summary);
    }

    static Value converted(Value value, Type type, Expression source, String summary) {
        try {
            return Conversion.convert(value, type);
        } catch (ValueException misfit) {
            throw Diagnostic.error(source.range(), summary, "The value is unsuitable: %s.".formatted(misfit.describe()))
                    .exception();
        }
    }
}
