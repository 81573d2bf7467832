package dev.loam.engine.value;

import java.math.BigInteger;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Random types, and values of them. */
final class Samples {
    private static final List<String> NAMES = List.of("a", "b", "c");
    private static final List<String> TEXTS =
            List.of("", "1", "true", "a b", "a\"", "<&>\u2028", "\u00e9\n\u0007", "\uD83C\uDF31", "\uFFFD");
    private static final List<String> NUMBERS =
            List.of("0", "1", "9", "10", "100", "-1", "0.1", "2.5", "1e-5", "123456789012", "1e30");

    private final Random random;

    Samples(long seed) {
        this.random = new Random(seed);
    }

    <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    Type type(int depth, boolean dynamic) {
        return switch (random.nextInt(depth == 0 ? 4 : 11)) {
            case 0 -> Type.STRING;
            case 1 -> Type.NUMBER;
            case 2 -> Type.BOOL;
            case 3 -> dynamic ? Type.DYNAMIC : Type.STRING;
            case 4, 5 -> Type.list(type(depth - 1, false));
            case 6 -> Type.set(type(depth - 1, false));
            case 7 -> Type.map(type(depth - 1, false));
            case 8 -> Type.tuple(several(() -> type(depth - 1, dynamic)));
            default -> Type.object(named(() -> type(depth - 1, dynamic)));
        };
    }

    Value value(Type type, boolean unknowns) {
        if (random.nextInt(10) == 0) {
            return Value.nullOf(type);
        }
        if (unknowns && random.nextInt(8) == 0) {
            return unknown(type);
        }
        return switch (type) {
            case Type.Dynamic _ -> value(type(2, false), unknowns);
            case Type.Primitive primitive ->
                switch (primitive) {
                    case STRING -> Value.of(pick(TEXTS));
                    case NUMBER -> number();
                    case BOOL -> Value.of(random.nextBoolean());
                };
            case Type.ListType(Type element) -> Value.list(element, several(() -> value(element, unknowns)));
            case Type.SetType(Type element) -> Value.set(element, several(() -> value(element, unknowns)));
            case Type.MapType(Type element) -> Value.map(element, named(() -> value(element, unknowns)));
            case Type.TupleType tuple ->
                Value.tuple(tuple.elements().stream()
                        .map(element -> value(element, unknowns))
                        .toList());
            case Type.ObjectType object -> {
                Map<String, Value> attributes = new HashMap<>();
                object.attributes().forEach((name, member) -> attributes.put(name, value(member, unknowns)));
                yield Value.object(attributes);
            }
        };
    }

    private NumberValue number() {
        return switch (random.nextInt(6)) {
            case 0 -> NumberValue.of(random.nextLong());
            case 1 -> NumberValue.of(new BigInteger(100, random));
            case 2 -> NumberValue.ofDouble(random.nextDouble());
            default -> NumberValue.parse(pick(NUMBERS));
        };
    }

    private Value unknown(Type type) {
        Refinement facts = random.nextBoolean() ? Refinement.NONE : Refinement.NONE.withNotNull();
        return Value.unknown(type)
                .refined(
                        random.nextBoolean()
                                ? facts
                                : switch (type) {
                                    case Type.CollectionType _ -> facts.withLength(1, 3);
                                    case Type _ when type.equals(Type.STRING) -> facts.withPrefix(pick(TEXTS));
                                    case Type _
                                    when type.equals(Type.NUMBER) ->
                                        facts.withBounds(
                                                Optional.of(new Refinement.Bound(number(), random.nextBoolean())),
                                                Optional.empty());
                                    default -> facts;
                                });
    }

    /** Source text for a value that often, but not always, fits the type. */
    String literal(Type type) {
        if (random.nextInt(12) == 0) {
            return "null";
        }
        return switch (random.nextInt(12) == 0 ? type(1, false) : type) {
            case Type.Dynamic _ -> literal(type(1, false));
            case Type.Primitive primitive ->
                switch (primitive) {
                    case STRING -> Text.quote(pick(TEXTS));
                    case NUMBER -> pick(NUMBERS);
                    case BOOL -> String.valueOf(random.nextBoolean());
                };
            case Type.MapType(Type element) -> named(() -> literal(element)).toString();
            case Type.CollectionType collection ->
                several(() -> literal(collection.element())).toString();
            case Type.TupleType tuple ->
                tuple.elements().stream().map(this::literal).toList().toString();
            case Type.ObjectType object ->
                object.attributes().entrySet().stream()
                        .filter(_ -> random.nextInt(6) > 0)
                        .map(attribute -> attribute.getKey() + "=" + literal(attribute.getValue()))
                        .collect(Collectors.joining(", ", "{", "}"));
        };
    }

    /** Source text for a constraint of about that shape, with {@code any}, optional attributes and defaults. */
    String constraint(Type type) {
        return switch (random.nextInt(5) == 0 ? Type.DYNAMIC : type) {
            case Type.Dynamic _ -> "any";
            case Type.Primitive _ -> pick(List.of(type.describe(), "string"));
            case Type.MapType(Type element) -> "map(" + constraint(element) + ")";
            case Type.CollectionType collection ->
                pick(List.of("list(", "set(")) + constraint(collection.element()) + ")";
            case Type.TupleType tuple ->
                "tuple(" + tuple.elements().stream().map(this::constraint).toList() + ")";
            case Type.ObjectType object ->
                object.attributes().entrySet().stream()
                        .map(attribute -> attribute.getKey() + "="
                                + switch (random.nextInt(3)) {
                                    case 0 -> constraint(attribute.getValue());
                                    case 1 -> "optional(" + constraint(attribute.getValue()) + ")";
                                    default ->
                                        "optional(" + constraint(attribute.getValue()) + ", "
                                                + literal(attribute.getValue()) + ")";
                                })
                        .collect(Collectors.joining(", ", "object({", "})"));
        };
    }

    private <T> List<T> several(Supplier<T> member) {
        return Stream.generate(member).limit(random.nextInt(4)).toList();
    }

    private <T> Map<String, T> named(Supplier<T> member) {
        Map<String, T> members = new TreeMap<>();
        NAMES.stream().filter(_ -> random.nextInt(3) > 0).forEach(name -> members.put(name, member.get()));
        return members;
    }
}
