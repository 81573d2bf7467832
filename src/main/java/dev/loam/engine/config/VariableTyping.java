package dev.loam.engine.config;

import dev.loam.engine.diagnostic.Diagnostics;
import dev.loam.engine.diagnostic.SourceRange;
import dev.loam.engine.hcl.Evaluator;
import dev.loam.engine.hcl.Expression;
import dev.loam.engine.value.Value;
import dev.loam.engine.value.ValueException;
import java.util.List;
import java.util.Optional;

/** A variable's type and default. Each override file takes the default as the earlier files have converted it. */
record VariableTyping(TypeConstraint type, Optional<Value> defaultValue) {
    /** @param stages the block as its ordinary file has it, then as each override leaves it */
    static VariableTyping of(List<Arguments> stages) {
        TypeConstraint type = stated(stages.getFirst());
        Optional<Value> value = Optional.empty();
        Optional<SourceRange> origin = Optional.empty();
        for (Arguments stage : stages) {
            TypeConstraint stated = stated(stage);
            type = type.overriddenBy(stated);
            Optional<Expression> written = stage.expression("default");
            if (written.isPresent()) {
                Optional<Value> carried = origin.equals(written.map(Expression::range)) ? value : Optional.empty();
                value = Optional.of(
                        converted(written.get(), carried, carried.isPresent() ? type : stated, stage.diagnostics()));
                origin = written.map(Expression::range);
            }
        }
        return new VariableTyping(type, value);
    }

    private static TypeConstraint stated(Arguments stage) {
        return stage.expression("type")
                .map(written -> TypeExpressions.read(written, stage.diagnostics()))
                .orElse(TypeConstraint.UNSTATED);
    }

    /** Unknown if it is wrong. */
    private static Value converted(
            Expression written, Optional<Value> carried, TypeConstraint type, Diagnostics diagnostics) {
        try {
            return Arguments.attempt(
                            diagnostics,
                            () -> Evaluator.writtenAt(
                                    written.range(),
                                    type.convert(carried.orElseGet(() -> Evaluator.constant(written)))))
                    .orElse(Value.UNKNOWN);
        } catch (ValueException failure) {
            diagnostics.error(
                    written.range(),
                    "Invalid default value for variable",
                    "The default does not fit the variable's type: " + failure.describe() + ".");
            return Value.UNKNOWN;
        }
    }
}
