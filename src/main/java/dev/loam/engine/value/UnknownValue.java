package dev.loam.engine.value;

import java.util.Collections;
import java.util.Map;

/** A value that only the apply will show. */
public record UnknownValue(Type type, Refinement refinement) implements Value {
    public UnknownValue notNull() {
        return type.equals(Type.DYNAMIC) ? this : new UnknownValue(type, refinement.withNotNull());
    }

    /**
     * An unknown of this type with these facts in place of its own. Gives a known value where the facts leave only one
     * shape: a list of a certain length, for one.
     */
    public Value refined(Refinement facts) {
        if (type instanceof Type.Dynamic) {
            return this;
        }
        if (facts.notNull()) {
            if (type.equals(Type.NUMBER)
                    && facts.lower().equals(facts.upper())
                    && facts.lower().isPresent()
                    && facts.lower().get().inclusive()) {
                return facts.lower().get().value();
            }
            int length = facts.minLength();
            if (length == facts.maxLength()) {
                ValueLimits.checkElements(length);
                if (type instanceof Type.ListType(Type element)) {
                    return Value.list(element, Collections.nCopies(length, Value.unknown(element)));
                }
                if (type instanceof Type.SetType(Type element) && length <= 1) {
                    return Value.set(element, Collections.nCopies(length, Value.unknown(element)));
                }
                if (type instanceof Type.MapType(Type element) && length == 0) {
                    return Value.map(element, Map.of());
                }
            }
        }
        return new UnknownValue(type, facts);
    }
}
