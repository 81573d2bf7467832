package dev.loam.engine.value;

import dev.loam.engine.diagnostic.Cancellation;
import dev.loam.engine.diagnostic.SourceFile;
import dev.loam.engine.hcl.Evaluator;
import dev.loam.engine.hcl.Expression;
import dev.loam.engine.hcl.Hcl;
import dev.loam.engine.hcl.HclFunction;
import dev.loam.engine.hcl.Scope;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;

/** Values written in the language. It has {@code unknown}, typed ones such as {@code unknown_string}, and {@code secret(...)}. */
public final class Literals {
    private static final Map<String, Value> NAMES = Map.of(
            "unknown", Value.UNKNOWN,
            "unknown_string", Value.unknown(Type.STRING),
            "unknown_number", Value.unknown(Type.NUMBER),
            "prefixed",
                    Value.unknown(Type.STRING)
                            .refined(Refinement.NONE.withNotNull().withPrefix("id-")));

    private Literals() {}

    public static Value of(String text) {
        return evaluate(text, (call, _) -> (HclFunction.Eager) arguments ->
                arguments.getFirst().marked(Mark.valueOf(call.name().toUpperCase(Locale.ROOT))));
    }

    static Value evaluate(String text, BiFunction<Expression.Call, Scope, HclFunction> functions) {
        return Evaluator.evaluate(Hcl.parseExpression(new SourceFile("literal", text)), new Scope() {
            @Override
            public Resolved resolve(Expression.Traversal traversal) {
                return new Resolved(Objects.requireNonNull(NAMES.get(traversal.root()), traversal.root()), 0);
            }

            @Override
            public HclFunction function(Expression.Call call) {
                return functions.apply(call, this);
            }

            @Override
            public Cancellation cancellation() {
                return new Cancellation();
            }
        });
    }

    public static Value of(String text, Type type) {
        return Conversion.convert(of(text), type);
    }
}
