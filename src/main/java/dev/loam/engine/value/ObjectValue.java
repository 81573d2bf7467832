package dev.loam.engine.value;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

public final class ObjectValue extends Mapping {
    private Type.@Nullable ObjectType type;

    ObjectValue(Map<String, ? extends Value> attributes) {
        super(attributes);
    }

    /** Shares the names of the declared type, and the type itself where the attributes have exactly its types. */
    static ObjectValue shaped(Type.ObjectType declared, List<Value> attributes) {
        ObjectValue object = new ObjectValue(declared.sorted().withValues(attributes));
        if (!declared.hasDynamic() && !declared.hasOptional()) {
            object.type = declared;
        }
        return object;
    }

    @Override
    public Type.ObjectType type() {
        Type.ObjectType known = type;
        if (known == null) {
            known = Type.object(sorted().withValues(MemberTypes.ofValues(sorted().values())));
            type = known;
        }
        return known;
    }

    @Override
    public Mapping withEntries(Map<String, ? extends Value> replacements) {
        return Value.object(replacements);
    }
}
