package dev.loam.engine.value;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiPredicate;

/** The part of conversion that needs only the types. */
final class TypeFit {
    private TypeFit() {}

    /** Whether the shapes agree wherever the constraint is not dynamic, nor, if it is {@code open}, the type. */
    static boolean matches(Type type, Type constraint, boolean open) {
        if (constraint instanceof Type.Dynamic || (open && type instanceof Type.Dynamic) || type.equals(constraint)) {
            return true;
        }
        if (type.getClass() != constraint.getClass()) {
            return false;
        }
        BiPredicate<Type, Type> member = (left, right) -> matches(left, right, open);
        return switch (type) {
            case Type.Primitive _, Type.Dynamic _ -> false;
            case Type.CollectionType collection ->
                member.test(collection.element(), ((Type.CollectionType) constraint).element());
            case Type.TupleType tuple -> pairwise(tuple.elements(), ((Type.TupleType) constraint).elements(), member);
            case Type.ObjectType object -> {
                Type.ObjectType wanted = (Type.ObjectType) constraint;
                yield object.sorted().hasSameNames(wanted.sorted())
                        && pairwise(object.members(), wanted.members(), member);
            }
        };
    }

    static boolean converts(Type from, Type to) {
        if (from instanceof Type.Dynamic || from.equals(to)) {
            return true;
        }
        return switch (to) {
            case Type.Dynamic _ -> true;
            case Type.Primitive _ ->
                from instanceof Type.Primitive && (from.equals(Type.STRING) || to.equals(Type.STRING));
            case Type.TupleType wanted ->
                from instanceof Type.TupleType tuple
                        && pairwise(tuple.elements(), wanted.elements(), TypeFit::converts);
            case Type.ObjectType wanted -> convertsToObject(from, wanted);
            case Type.CollectionType wanted -> isKeyed(from) == isKeyed(to) && convertsToCollection(from, wanted);
        };
    }

    private static boolean convertsToObject(Type from, Type.ObjectType to) {
        for (Map.Entry<String, Type> wanted : to.attributes().entrySet()) {
            boolean optional = to.optional().contains(wanted.getKey());
            boolean fits = switch (from) {
                case Type.MapType map -> optional || converts(map.element(), wanted.getValue());
                case Type.ObjectType object -> {
                    Type given = object.attributes().get(wanted.getKey());
                    yield given == null ? optional : converts(given, wanted.getValue());
                }
                default -> false;
            };
            if (!fits) {
                return false;
            }
        }
        return isKeyed(from);
    }

    private static boolean convertsToCollection(Type from, Type.CollectionType to) {
        if (from instanceof Type.Primitive) {
            return false;
        }
        if (from instanceof Type.CollectionType collection) {
            return converts(collection.element(), to.element());
        }
        List<Type> members = members(from);
        return elementFor(members, to)
                .map(element -> allConvert(members, element))
                .orElse(false);
    }

    /** The type that the members of a tuple or object must take to become that collection. */
    static Optional<Type> elementFor(List<Type> members, Type.CollectionType to) {
        if (members.isEmpty() || !(to.element() instanceof Type.Dynamic)) {
            return Optional.of(to.element());
        }
        return Unification.unify(members)
                .filter(common -> to instanceof Type.MapType
                        || !(common instanceof Type.Dynamic)
                        || members.stream().allMatch(Type.Dynamic.class::isInstance));
    }

    static boolean allConvert(Collection<Type> types, Type target) {
        for (Type type : types) {
            if (!converts(type, target)) {
                return false;
            }
        }
        return true;
    }

    /** The type of a null or unknown after conversion: the target, its dynamic parts taken from the source. */
    static Type resolve(Type from, Type to) {
        if (from instanceof Type.Dynamic || !to.hasDynamic()) {
            return to.withoutOptional();
        }
        List<Type> resolved = new ArrayList<>();
        return switch (to) {
            case Type.Dynamic _ -> from;
            case Type.CollectionType collection ->
                collection.withElement(
                        resolve(Unification.unify(members(from)).orElse(Type.DYNAMIC), collection.element()));
            case Type.TupleType tuple
            when from instanceof Type.TupleType given
                    && given.elements().size() == tuple.elements().size() -> {
                for (int position = 0; position < tuple.elements().size(); position++) {
                    resolved.add(resolve(
                            given.elements().get(position), tuple.elements().get(position)));
                }
                yield Type.tuple(resolved);
            }
            case Type.ObjectType object -> {
                object.attributes()
                        .forEach((name, wanted) ->
                                resolved.add(resolve(attribute(from, name).orElse(Type.DYNAMIC), wanted)));
                yield object.withMembers(resolved);
            }
            default -> to.withoutOptional();
        };
    }

    static Optional<Type> attribute(Type type, String name) {
        return switch (type) {
            case Type.Dynamic _ -> Optional.of(type);
            case Type.MapType map -> Optional.of(map.element());
            case Type.ObjectType object ->
                Optional.ofNullable(object.attributes().get(name));
            default -> Optional.empty();
        };
    }

    static List<Type> members(Type type) {
        return switch (type) {
            case Type.Primitive _, Type.Dynamic _ -> List.of();
            case Type.CollectionType collection -> List.of(collection.element());
            case Type.TupleType tuple -> tuple.elements();
            case Type.ObjectType object -> object.members();
        };
    }

    /** For an object, the position is that among its sorted names. */
    static Type memberAt(Type type, int position) {
        return type instanceof Type.CollectionType collection
                ? collection.element()
                : members(type).get(position);
    }

    static boolean isKeyed(Type type) {
        return type instanceof Type.MapType || type instanceof Type.ObjectType;
    }

    private static boolean pairwise(List<Type> left, List<Type> right, BiPredicate<Type, Type> test) {
        boolean holds = left.size() == right.size();
        for (int position = 0; holds && position < left.size(); position++) {
            holds = test.test(left.get(position), right.get(position));
        }
        return holds;
    }
}
