package dev.loam.engine.analysis;

import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.hcl.Expression;
import dev.loam.engine.hcl.Expression.Step;
import dev.loam.engine.hcl.Expression.Traversal;
import dev.loam.engine.hcl.Expressions;
import dev.loam.engine.value.Value;
import dev.loam.engine.value.ValuePath;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** Expressions that name an object or an attribute instead of giving its value. */
public final class Addressing {
    private Addressing() {}

    public static ValuePath path(List<Step> steps) {
        return new ValuePath(steps.stream()
                .<ValuePath.Step>map(step -> switch (step) {
                    case Step.Attribute attribute -> new ValuePath.Attribute(attribute.name());
                    case Step.Key key -> new ValuePath.Index(key.key());
                })
                .toList());
    }

    /** The traversal that an address spells once each of its computed keys is replaced by a value. */
    public static Traversal resolve(Expression address, Function<Expression, Value> keys) {
        return switch (address) {
            case Expression.Index index ->
                extend(
                        resolve(index.collection(), keys),
                        List.of(new Step.Key(
                                keys.apply(index.key()), index.key().range())),
                        address);
            case Expression.Access access -> extend(resolve(access.source(), keys), access.steps(), address);
            default ->
                Expressions.asTraversal(address)
                        .orElseThrow(() -> Diagnostic.error(
                                        address.range(), "Invalid address", "This must be the address of a resource.")
                                .exception());
        };
    }

    /** The computed keys in an address. */
    static List<Expression> keys(Expression address) {
        List<Expression> keys = new ArrayList<>();
        resolve(address, key -> {
            keys.add(key);
            return Value.UNKNOWN;
        });
        return keys;
    }

    private static Traversal extend(Traversal start, List<Step> more, Expression whole) {
        return new Traversal(
                start.root(),
                Stream.concat(start.steps().stream(), more.stream()).toList(),
                whole.range());
    }
}
