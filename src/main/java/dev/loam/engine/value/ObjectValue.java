package dev.loam.engine.value;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

public final class ObjectValue extends Mapping {
    private Type.@Nullable ObjectType type;

    ObjectValue(Map<String, ? extends Value> attributes) {
        super(attributes);
    }

    @Override
    public Type.ObjectType type() {
        Type.ObjectType known = type;
        if (known == null) {
            Map<String, Type> attributes = new HashMap<>();
            entries().forEach((name, value) -> attributes.put(name, value.type()));
            known = Type.object(attributes);
            type = known;
        }
        return known;
    }

    @Override
    public Mapping withEntries(Map<String, ? extends Value> replacements) {
        return Value.object(replacements);
    }
}
