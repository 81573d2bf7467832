package dev.loam.engine.config;

import dev.loam.engine.value.Conversion;
import dev.loam.engine.value.Mapping;
import dev.loam.engine.value.MarkedValue;
import dev.loam.engine.value.Sequence;
import dev.loam.engine.value.Type;
import dev.loam.engine.value.UnknownValue;
import dev.loam.engine.value.Value;
import dev.loam.engine.value.ValueException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A variable's type, with the defaults of its optional attributes. */
public final class TypeConstraint {
    static final TypeConstraint ANY = of(Type.DYNAMIC);
    /** Like {@code any}, except that raw text for it is a string. */
    static final TypeConstraint UNSTATED = of(Type.DYNAMIC);

    /** The key of a collection's element constraint. A tuple's go by position, and an object's by name. */
    static final String ELEMENT = "";

    private final Type type;
    private final Type valueType;
    private final Map<String, Value> defaults;
    private final Map<String, TypeConstraint> members;

    TypeConstraint(Type type, Map<String, Value> defaults, Map<String, TypeConstraint> members) {
        this.type = type;
        this.valueType = type.withoutOptional();
        this.defaults = defaults;
        this.members = new HashMap<>(members);
        this.members.values().removeIf(member -> !member.hasDefaults());
    }

    static TypeConstraint of(Type type) {
        return new TypeConstraint(type, Map.of(), Map.of());
    }

    /** The type of its values: no attribute in it is optional. */
    public Type valueType() {
        return valueType;
    }

    /** With its optional attributes. */
    public Type declaredType() {
        return type;
    }

    /** As in tofu, an override file changes a variable's type, and not the defaults of its optional attributes. */
    TypeConstraint overriddenBy(TypeConstraint stated) {
        return stated.equals(UNSTATED) ? this : new TypeConstraint(stated.type, defaults, members);
    }

    /** Whether raw text is the value itself, and no expression. */
    boolean takesTextLiterally() {
        return equals(UNSTATED) || type instanceof Type.Primitive;
    }

    /** Throws {@link ValueException}. */
    Value convert(Value value) {
        return Conversion.convert(withDefaults(value), type);
    }

    private boolean hasDefaults() {
        return !defaults.isEmpty() || !members.isEmpty();
    }

    private Value withDefaults(Value value) {
        if (!hasDefaults()) {
            return value;
        }
        return switch (value) {
            case MarkedValue marked -> withDefaults(marked.unmarked()).marked(marked.marks());
            case Sequence sequence when !sequence.elements().isEmpty() -> withDefaults(sequence);
            case Mapping mapping -> withDefaults(mapping);
            default -> value;
        };
    }

    private Value withDefaults(Sequence sequence) {
        List<Value> elements = new ArrayList<>();
        for (Value element : sequence.elements()) {
            elements.add(memberWithDefaults(String.valueOf(elements.size()), element));
        }
        return sameKindIfPossible(sequence, Value.tuple(elements));
    }

    private Value withDefaults(Mapping mapping) {
        Map<String, Value> entries = new HashMap<>();
        mapping.entries().forEach((key, entry) -> entries.put(key, memberWithDefaults(key, entry)));
        defaults.forEach((name, fallback) -> {
            Value given = entries.get(name);
            if (given == null || given.isNull()) {
                entries.put(name, memberWithDefaults(name, fallback));
            } else if (given.unmarked() instanceof UnknownValue unknown && !fallback.isNull()) {
                entries.put(name, unknown.notNull().marked(given.marks()));
            }
        });
        return entries.isEmpty() ? mapping : sameKindIfPossible(mapping, Value.object(entries));
    }

    private Value memberWithDefaults(String key, Value member) {
        TypeConstraint constraint = members.get(type instanceof Type.CollectionType ? ELEMENT : key);
        return constraint == null ? member : constraint.withDefaults(member);
    }

    /** Defaults can make the members of a collection differ in type. It then stays a tuple or object until it is converted. */
    private static Value sameKindIfPossible(Value original, Value filled) {
        try {
            return original.type() instanceof Type.CollectionType kind
                    ? Conversion.convert(filled, kind.withElement(Type.DYNAMIC))
                    : filled;
        } catch (ValueException _) {
            return filled;
        }
    }
}
