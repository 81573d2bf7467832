package dev.loam.engine.value;

import java.util.Locale;

/**
 * The methods of {@link Type}. An interface with default methods is initialised along with its implementations, so beside
 * the constants of {@code Type} they would make a cycle that can deadlock.
 */
public sealed interface TypeQueries permits Type {
    default boolean hasDynamic() {
        return switch ((Type) this) {
            case Type.Primitive _ -> false;
            case Type.Dynamic _ -> true;
            case Type.CollectionType collection -> collection.element().hasDynamic();
            case Type.TupleType tuple -> MemberTypes.from(tuple.elements()).hasDynamic();
            case Type.ObjectType object -> object.members().hasDynamic();
        };
    }

    /** Whether an object at any depth has an optional attribute. */
    default boolean hasOptional() {
        return switch ((Type) this) {
            case Type.Primitive _, Type.Dynamic _ -> false;
            case Type.CollectionType collection -> collection.element().hasOptional();
            case Type.TupleType tuple -> MemberTypes.from(tuple.elements()).hasOptional();
            case Type.ObjectType object ->
                !object.optional().isEmpty() || object.members().hasOptional();
        };
    }

    /** The type that values of this constraint have. */
    default Type withoutOptional() {
        if (!hasOptional()) {
            return (Type) this;
        }
        return switch ((Type) this) {
            case Type.Primitive _, Type.Dynamic _ -> (Type) this;
            case Type.CollectionType collection ->
                collection.withElement(collection.element().withoutOptional());
            case Type.TupleType tuple ->
                Type.tuple(tuple.elements().stream().map(Type::withoutOptional).toList());
            case Type.ObjectType object ->
                object.withMembers(
                        object.members().stream().map(Type::withoutOptional).toList());
        };
    }

    /** For messages: "list of string". */
    default String describe() {
        return switch ((Type) this) {
            case Type.Primitive primitive -> primitive.name().toLowerCase(Locale.ROOT);
            case Type.Dynamic _ -> "any type";
            case Type.ListType list -> "list of " + list.element().describe();
            case Type.SetType set -> "set of " + set.element().describe();
            case Type.MapType map -> "map of " + map.element().describe();
            case Type.TupleType _ -> "tuple";
            case Type.ObjectType _ -> "object";
        };
    }

    /** For messages: "a list of string", "an object". */
    default String describeOne() {
        return switch ((Type) this) {
            case Type.Dynamic _ -> "a value of any type";
            case Type.ObjectType _ -> "an object";
            case Type.Primitive _, Type.CollectionType _, Type.TupleType _ -> "a " + describe();
        };
    }
}
