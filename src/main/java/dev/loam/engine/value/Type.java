package dev.loam.engine.value;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/** Hashing a type, and telling two different ones apart, does not walk their members. */
public sealed interface Type extends TypeQueries {
    Type STRING = Primitive.STRING;
    Type NUMBER = Primitive.NUMBER;
    Type BOOL = Primitive.BOOL;
    /** {@code any} in a constraint; the type of an untyped null or unknown. */
    Type DYNAMIC = Dynamic.INSTANCE;

    enum Primitive implements Type {
        STRING,
        NUMBER,
        BOOL
    }

    enum Dynamic implements Type {
        INSTANCE
    }

    sealed interface CollectionType extends Type {
        Type element();

        /** The same kind of collection, of another element type. */
        default CollectionType withElement(Type element) {
            return switch (this) {
                case ListType _ -> list(element);
                case SetType _ -> set(element);
                case MapType _ -> map(element);
            };
        }
    }

    record ListType(Type element) implements CollectionType {
        public ListType {
            ValueLimits.checkDepth(MemberTypes.depthOf(element) + 1);
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return this == other || (other instanceof ListType list && element.equals(list.element));
        }

        @Override
        public int hashCode() {
            return 31 * element.hashCode() + 1;
        }
    }

    record SetType(Type element) implements CollectionType {
        public SetType {
            ValueLimits.checkDepth(MemberTypes.depthOf(element) + 1);
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return this == other || (other instanceof SetType set && element.equals(set.element));
        }

        @Override
        public int hashCode() {
            return 31 * element.hashCode() + 2;
        }
    }

    record MapType(Type element) implements CollectionType {
        public MapType {
            ValueLimits.checkDepth(MemberTypes.depthOf(element) + 1);
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return this == other || (other instanceof MapType map && element.equals(map.element));
        }

        @Override
        public int hashCode() {
            return 31 * element.hashCode() + 3;
        }
    }

    record TupleType(List<Type> elements) implements Type {
        public TupleType {
            elements = MemberTypes.from(elements);
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return this == other || (other instanceof TupleType tuple && elements.equals(tuple.elements));
        }

        @Override
        public int hashCode() {
            return elements.hashCode();
        }
    }

    /** @param optional attributes that a conversion to this type may leave out; empty in the type of any value */
    record ObjectType(SortedMap<String, Type> attributes, Set<String> optional) implements Type {
        public ObjectType {
            attributes = MemberTypes.named(attributes);
            optional = Set.copyOf(optional);
        }

        NameMap<Type> sorted() {
            return MemberTypes.named(attributes);
        }

        MemberTypes members() {
            return MemberTypes.from(attributes.values());
        }

        ObjectType withMembers(List<Type> members) {
            return new ObjectType(sorted().withValues(MemberTypes.from(members)), Set.of());
        }

        @Override
        public boolean equals(@Nullable Object other) {
            return this == other
                    || (other instanceof ObjectType object
                            && members().equals(object.members())
                            && sorted().hasSameNames(object.sorted())
                            && optional.equals(object.optional));
        }

        @Override
        public int hashCode() {
            return 31 * members().hashCode() + sorted().hashOfNames();
        }
    }

    static ListType list(Type element) {
        return new ListType(element);
    }

    static SetType set(Type element) {
        return new SetType(element);
    }

    static MapType map(Type element) {
        return new MapType(element);
    }

    static TupleType tuple(List<Type> elements) {
        return new TupleType(elements);
    }

    static ObjectType object(Map<String, Type> attributes) {
        return object(attributes, Set.of());
    }

    static ObjectType object(Map<String, Type> attributes, Set<String> optional) {
        return new ObjectType(MemberTypes.named(attributes), optional);
    }
}
