package dev.loam.engine.value;

import java.util.AbstractList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.RandomAccess;
import org.jspecify.annotations.Nullable;

/** The members of a tuple or object type, with the facts that would otherwise take a walk over all of them. */
final class MemberTypes extends AbstractList<Type> implements RandomAccess {
    private final Type[] members;
    private final int hash;
    private final boolean hasDynamic;
    private final boolean hasOptional;
    private final long parts;
    private final int depth;

    private MemberTypes(Type[] members) {
        boolean anyDynamic = false;
        boolean anyOptional = false;
        long allParts = 1;
        int deepest = 0;
        for (Type member : members) {
            anyDynamic |= member.hasDynamic();
            anyOptional |= member.hasOptional();
            allParts += partsOf(member);
            deepest = Math.max(deepest, depthOf(member));
        }
        if (allParts > ValueLimits.MAX_TYPE_SIZE) {
            throw new ValueException(
                    "the value's type would have more than the limit of " + ValueLimits.MAX_TYPE_SIZE + " parts");
        }
        ValueLimits.checkDepth(deepest + 1);
        this.members = members;
        this.hash = Arrays.hashCode(members);
        this.hasDynamic = anyDynamic;
        this.hasOptional = anyOptional;
        this.parts = allParts;
        this.depth = deepest + 1;
    }

    static MemberTypes from(Collection<Type> types) {
        return types instanceof MemberTypes same ? same : new MemberTypes(types.toArray(new Type[0]));
    }

    static MemberTypes ofValues(List<Value> values) {
        Type[] types = new Type[values.size()];
        for (int position = 0; position < types.length; position++) {
            types[position] = values.get(position).type();
        }
        return new MemberTypes(types);
    }

    static NameMap<Type> named(Map<String, Type> attributes) {
        if (attributes instanceof NameMap<Type> sorted && sorted.values() instanceof MemberTypes) {
            return sorted;
        }
        NameMap<Type> sorted = NameMap.of(attributes);
        return sorted.withValues(from(sorted.values()));
    }

    static int depthOf(Type type) {
        return switch (type) {
            case Type.Primitive _, Type.Dynamic _ -> 0;
            case Type.CollectionType collection -> 1 + depthOf(collection.element());
            case Type.TupleType tuple -> from(tuple.elements()).depth;
            case Type.ObjectType object -> object.members().depth;
        };
    }

    private static long partsOf(Type type) {
        return switch (type) {
            case Type.Primitive _, Type.Dynamic _ -> 1;
            case Type.CollectionType collection -> 1 + partsOf(collection.element());
            case Type.TupleType tuple -> from(tuple.elements()).parts;
            case Type.ObjectType object -> object.members().parts;
        };
    }

    boolean hasDynamic() {
        return hasDynamic;
    }

    boolean hasOptional() {
        return hasOptional;
    }

    @Override
    public Type get(int position) {
        return members[position];
    }

    @Override
    public int size() {
        return members.length;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof MemberTypes types
                ? hash == types.hash && Arrays.equals(members, types.members)
                : super.equals(other);
    }

    @Override
    public int hashCode() {
        return hash;
    }
}
