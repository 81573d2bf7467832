package dev.loam.engine.value;

import java.util.Map;

public final class MapValue extends Mapping {
    private final Type.MapType type;

    MapValue(Type element, Map<String, ? extends Value> entries) {
        super(entries);
        this.type = Type.map(element);
    }

    @Override
    public Type.MapType type() {
        return type;
    }

    @Override
    public Mapping withEntries(Map<String, ? extends Value> replacements) {
        NameMap<Value> sorted = NameMap.of(replacements);
        return Members.of(type.element(), sorted.values()).toMap(sorted);
    }
}
