package dev.loam.engine.value;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

public final class Unification {
    private Unification() {}

    /** The one type that all convert to, as for the two results of a conditional. */
    public static Optional<Type> unify(List<Type> types) {
        List<Type> distinct = List.copyOf(new LinkedHashSet<>(types));
        if (distinct.size() <= 1) {
            return distinct.stream().findFirst();
        }
        Set<Class<?>> kinds = new HashSet<>();
        distinct.forEach(type -> kinds.add(type.getClass()));
        boolean anyDynamic = kinds.remove(Type.Dynamic.class);
        if (kinds.size() == 1 && !kinds.contains(Type.Primitive.class)) {
            return anyDynamic ? Optional.of(Type.DYNAMIC) : ofOneKind(distinct);
        }
        if (kinds.contains(Type.ObjectType.class) && kinds.contains(Type.TupleType.class)) {
            return Optional.empty();
        }
        Optional<Type> collection = Optional.empty();
        if (kinds.equals(Set.of(Type.MapType.class, Type.ObjectType.class))) {
            collection = withLiteralsAsCollections(distinct, Type.map(Type.DYNAMIC));
        } else if (kinds.equals(Set.of(Type.ListType.class, Type.TupleType.class))) {
            collection = withLiteralsAsCollections(distinct, Type.list(Type.DYNAMIC));
        }
        return collection.or(() -> mostGeneral(distinct));
    }

    private static Optional<Type> ofOneKind(List<Type> types) {
        return switch (types.getFirst()) {
            case Type.CollectionType kind -> asCollection(types, kind);
            case Type.TupleType first -> {
                boolean alike = types.stream()
                        .allMatch(type ->
                                TypeFit.members(type).size() == first.elements().size());
                yield memberwise(types, alike, Type::tuple, Type.list(Type.DYNAMIC));
            }
            case Type.ObjectType first -> {
                boolean alike = types.stream()
                        .allMatch(type -> ((Type.ObjectType) type).sorted().hasSameNames(first.sorted()));
                yield memberwise(types, alike, first::withMembers, Type.map(Type.DYNAMIC));
            }
            case Type.Primitive _, Type.Dynamic _ -> mostGeneral(types);
        };
    }

    private static Optional<Type> memberwise(
            List<Type> types, boolean alike, Function<List<Type>, Type> assemble, Type.CollectionType fallback) {
        if (!alike) {
            return asCollection(types, fallback);
        }
        List<Type> members = new ArrayList<>();
        for (int position = 0; position < TypeFit.members(types.getFirst()).size(); position++) {
            List<Type> column = new ArrayList<>(types.size());
            for (Type type : types) {
                column.add(TypeFit.members(type).get(position));
            }
            Optional<Type> member = unify(column);
            if (member.isEmpty()) {
                return member;
            }
            members.add(member.get());
        }
        Type common = assemble.apply(members);
        return TypeFit.allConvert(types, common) ? Optional.of(common) : asCollection(types, fallback);
    }

    private static Optional<Type> asCollection(List<Type> types, Type.CollectionType kind) {
        List<Type> members = new ArrayList<>();
        types.forEach(type -> members.addAll(TypeFit.members(type)));
        return unify(members).<Type>map(kind::withElement).filter(common -> TypeFit.allConvert(types, common));
    }

    /** Tuples and objects are how lists and maps are written, so beside one they are first read as such. */
    private static Optional<Type> withLiteralsAsCollections(List<Type> types, Type.CollectionType kind) {
        return asCollection(types.stream().filter(Unification::isLiteral).toList(), kind)
                .flatMap(collection -> unify(types.stream()
                        .map(type -> isLiteral(type) ? collection : type)
                        .toList()))
                .filter(kind.getClass()::isInstance);
    }

    private static boolean isLiteral(Type type) {
        return type instanceof Type.TupleType || type instanceof Type.ObjectType;
    }

    /** The first type that all convert to, taking those that none is preferred to before the others. */
    private static Optional<Type> mostGeneral(List<Type> types) {
        List<Type> candidates = types.stream()
                .filter(candidate -> TypeFit.allConvert(types, candidate))
                .toList();
        return candidates.stream()
                .filter(candidate -> candidates.stream().noneMatch(other -> preference(other, candidate) > 0))
                .findFirst();
    }

    /** Positive if the first is the better result, negative if the second is, and zero if neither. */
    private static int preference(Type first, Type second) {
        if (first.getClass() != second.getClass() || first instanceof Type.Primitive) {
            return outranks(first, second) ? 1 : outranks(second, first) ? -1 : 0;
        }
        List<Type> left = TypeFit.members(first);
        List<Type> right = TypeFit.members(second);
        if (left.size() != right.size()
                || (first instanceof Type.ObjectType object
                        && !object.sorted().hasSameNames(((Type.ObjectType) second).sorted()))) {
            return 0;
        }
        int highest = 0;
        int lowest = 0;
        for (int position = 0; position < left.size(); position++) {
            int member = preference(left.get(position), right.get(position));
            highest = Math.max(highest, member);
            lowest = Math.min(lowest, member);
        }
        return highest + lowest;
    }

    private static boolean outranks(Type type, Type other) {
        return other instanceof Type.Dynamic
                || switch (type) {
                    case Type.Primitive _ ->
                        type.equals(Type.STRING) && other instanceof Type.Primitive && !other.equals(type);
                    case Type.ListType _ -> other instanceof Type.TupleType || other instanceof Type.SetType;
                    case Type.TupleType _ -> other instanceof Type.SetType;
                    case Type.MapType _ -> other instanceof Type.ObjectType;
                    case Type.Dynamic _, Type.SetType _, Type.ObjectType _ -> false;
                };
    }
}
