package dev.loam.engine.value;

import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

public sealed interface Type {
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
    }

    record ListType(Type element) implements CollectionType {}

    record SetType(Type element) implements CollectionType {}

    record MapType(Type element) implements CollectionType {}

    record TupleType(List<Type> elements) implements Type {}

    /** @param optional attributes that a conversion to this type may leave out; empty in the type of any value */
    record ObjectType(SortedMap<String, Type> attributes, Set<String> optional) implements Type {}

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
        return new TupleType(List.copyOf(elements));
    }

    static ObjectType object(Map<String, Type> attributes) {
        return object(attributes, Set.of());
    }

    static ObjectType object(Map<String, Type> attributes, Set<String> optional) {
        SortedMap<String, Type> sorted = new TreeMap<>(Text.ORDER);
        sorted.putAll(attributes);
        return new ObjectType(Collections.unmodifiableSortedMap(sorted), Set.copyOf(optional));
    }

    default boolean hasDynamic() {
        return switch (this) {
            case Primitive _ -> false;
            case Dynamic _ -> true;
            case CollectionType collection -> collection.element().hasDynamic();
            case TupleType tuple -> tuple.elements().stream().anyMatch(Type::hasDynamic);
            case ObjectType object -> object.attributes().values().stream().anyMatch(Type::hasDynamic);
        };
    }

    /** For messages: "list of string". */
    default String describe() {
        return switch (this) {
            case Primitive primitive -> primitive.name().toLowerCase(Locale.ROOT);
            case Dynamic _ -> "any type";
            case ListType list -> "list of " + list.element().describe();
            case SetType set -> "set of " + set.element().describe();
            case MapType map -> "map of " + map.element().describe();
            case TupleType _ -> "tuple";
            case ObjectType _ -> "object";
        };
    }
}
