package dev.loam.engine.hcl;

import dev.loam.engine.value.Mapping;
import dev.loam.engine.value.NullValue;
import dev.loam.engine.value.NumberValue;
import dev.loam.engine.value.Refinement;
import dev.loam.engine.value.Refinement.Bound;
import dev.loam.engine.value.Sequence;
import dev.loam.engine.value.SetValue;
import dev.loam.engine.value.Type;
import dev.loam.engine.value.UnknownValue;
import dev.loam.engine.value.Value;
import java.util.Optional;

/** What is certain about a value, known or not. */
final class Unknowns {
    static final Value BOOL = Value.unknown(Type.BOOL).notNull();
    static final Value NUMBER = Value.unknown(Type.NUMBER).notNull();

    private Unknowns() {}

    /** Whether it is a null or an unknown of no particular type. */
    static boolean isUntyped(Value value) {
        Value plain = value.unmarked();
        return (plain instanceof UnknownValue || plain instanceof NullValue) && plain.type() instanceof Type.Dynamic;
    }

    /** The facts about an unmarked value, as if it were an unknown. */
    static Refinement facts(Value value) {
        Refinement present = Refinement.NONE.withNotNull();
        return switch (value) {
            case UnknownValue unknown -> unknown.refinement();
            case NullValue _ -> Refinement.NONE;
            case NumberValue number -> {
                Optional<Bound> exact = Optional.of(new Bound(number, true));
                yield present.withBounds(exact, exact);
            }
            case SetValue set when !set.isWhollyKnown() && set.elements().size() > 1 -> present;
            case Sequence sequence ->
                present.withLength(
                        sequence.elements().size(), sequence.elements().size());
            case Mapping mapping ->
                present.withLength(mapping.entries().size(), mapping.entries().size());
            default -> present;
        };
    }

    /** Whether the bounds of two numbers leave a gap, with the first below it. */
    static boolean certainlyBelow(Value low, Value high) {
        Optional<Bound> upper = facts(low).upper();
        Optional<Bound> lower = facts(high).lower();
        return upper.isPresent()
                && lower.isPresent()
                && upper.get().value().compareTo(lower.get().value()) < 0;
    }

    /** A value that will be one of the two. */
    static Value either(Value first, Value second, Type type) {
        if (first.isNull() && second.isNull()) {
            return Value.nullOf(type);
        }
        if (type instanceof Type.Dynamic) {
            return Value.UNKNOWN;
        }
        Refinement one = facts(first);
        Refinement other = facts(second);
        Refinement shared = one.notNull() && other.notNull() ? Refinement.NONE.withNotNull() : Refinement.NONE;
        if (type.equals(Type.NUMBER)) {
            shared = shared.withBounds(wider(one.lower(), other.lower(), -1), wider(one.upper(), other.upper(), 1));
        } else if (first.type() instanceof Type.CollectionType && first.type().equals(second.type())) {
            shared = shared.withLength(
                    Math.min(one.minLength(), other.minLength()), Math.max(one.maxLength(), other.maxLength()));
        }
        return Value.unknown(type).refined(shared);
    }

    /** @param direction -1 for lower bounds, 1 for upper ones */
    private static Optional<Bound> wider(Optional<Bound> first, Optional<Bound> second, int direction) {
        if (first.isEmpty() || second.isEmpty()) {
            return Optional.empty();
        }
        int order = Integer.signum(first.get().value().compareTo(second.get().value())) * direction;
        return order > 0 || (order == 0 && first.get().inclusive()) ? first : second;
    }
}
