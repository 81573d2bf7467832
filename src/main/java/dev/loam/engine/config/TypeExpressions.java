package dev.loam.engine.config;

import dev.loam.engine.diagnostic.Diagnostics;
import dev.loam.engine.diagnostic.Suggestion;
import dev.loam.engine.hcl.Evaluator;
import dev.loam.engine.hcl.Expression;
import dev.loam.engine.hcl.Expressions;
import dev.loam.engine.value.Text;
import dev.loam.engine.value.Type;
import dev.loam.engine.value.Value;
import dev.loam.engine.value.ValueException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Reads the {@code type} argument of a variable. */
final class TypeExpressions {
    private static final Map<String, Type> KEYWORDS =
            Map.of("string", Type.STRING, "number", Type.NUMBER, "bool", Type.BOOL, "any", Type.DYNAMIC);
    private static final List<String> CONSTRUCTORS = List.of("list", "set", "map", "tuple", "object");

    private final Diagnostics diagnostics;

    private TypeExpressions(Diagnostics diagnostics) {
        this.diagnostics = diagnostics;
    }

    /** A part that is wrong is reported, and stands as {@code any}. */
    static TypeConstraint read(Expression written, Diagnostics diagnostics) {
        Expression expression = Expressions.asNative(written);
        TypeExpressions reader = new TypeExpressions(diagnostics);
        if (Arguments.quotedText(expression).isPresent()) {
            return reader.invalid(
                    expression, "Write the type without quotes: string, list(string) or map(string), for example.");
        }
        try {
            return switch (Expressions.asKeyword(expression).orElse("")) {
                case "list" -> TypeConstraint.of(Type.list(Type.DYNAMIC));
                case "map" -> TypeConstraint.of(Type.map(Type.DYNAMIC));
                default -> reader.constraint(expression);
            };
        } catch (ValueException failure) {
            return reader.invalid(expression, "The type is too large: " + failure.describe() + ".");
        }
    }

    private TypeConstraint constraint(Expression expression) {
        Optional<String> keyword = Expressions.asKeyword(expression);
        if (keyword.isPresent()) {
            Type type = KEYWORDS.get(keyword.get());
            return type != null ? TypeConstraint.of(type) : misused(expression, keyword.get());
        }
        if (!(expression instanceof Expression.Call call)) {
            return invalid(
                    expression,
                    "A type is string, number, bool or any, or is made with list, set, map, tuple or object.");
        }
        if (!CONSTRUCTORS.contains(call.name()) || call.arguments().size() != 1) {
            return misused(call, call.name());
        }
        Expression argument = call.arguments().getFirst();
        return switch (call.name()) {
            case "list" -> collection(argument, Type::list);
            case "set" -> collection(argument, Type::set);
            case "map" -> collection(argument, Type::map);
            case "tuple" ->
                Expressions.asList(argument)
                        .map(this::tuple)
                        .orElseGet(() -> invalid(
                                argument, "A tuple type needs a list of types, as in tuple([string, number])."));
            default ->
                Expressions.asMap(argument)
                        .map(this::object)
                        .orElseGet(() -> invalid(
                                argument, "An object type needs names and types, as in object({ name = string })."));
        };
    }

    private TypeConstraint collection(Expression argument, UnaryOperator<Type> kind) {
        TypeConstraint element = constraint(argument);
        return new TypeConstraint(
                kind.apply(element.declaredType()), Map.of(), Map.of(TypeConstraint.ELEMENT, element));
    }

    private TypeConstraint tuple(List<Expression> elements) {
        Map<String, TypeConstraint> members = new LinkedHashMap<>();
        elements.forEach(element -> members.put(String.valueOf(members.size()), constraint(element)));
        return new TypeConstraint(
                Type.tuple(members.values().stream()
                        .map(TypeConstraint::declaredType)
                        .toList()),
                Map.of(),
                members);
    }

    private TypeConstraint object(List<Map.Entry<Expression, Expression>> items) {
        Map<String, TypeConstraint> members = new HashMap<>();
        Map<String, Value> defaults = new HashMap<>();
        Set<String> optional = new HashSet<>();
        for (Map.Entry<Expression, Expression> item : items) {
            String name = Text.normalize(Expressions.asKeyword(item.getKey()).orElse(""));
            if (name.isEmpty()) {
                invalid(item.getKey(), "The attributes of an object type are bare names, without quotes.");
            } else if (members.containsKey(name)) {
                invalid(item.getKey(), "The object type has the attribute \"" + name + "\" twice.");
            } else if (!(item.getValue() instanceof Expression.Call call
                    && call.name().equals("optional"))) {
                members.put(name, constraint(item.getValue()));
            } else if (call.arguments().isEmpty() || call.arguments().size() > 2) {
                invalid(call, "optional takes the attribute's type, and may take its default.");
            } else {
                TypeConstraint member = constraint(call.arguments().getFirst());
                members.put(name, member);
                optional.add(name);
                call.arguments().stream()
                        .skip(1)
                        .forEach(fallback -> diagnostics.attempt(() -> defaults.put(
                                name,
                                Evaluator.writtenAt(
                                        fallback.range(),
                                        Arguments.convert(
                                                Evaluator.constant(fallback),
                                                member.declaredType(),
                                                "the default of " + name,
                                                fallback)))));
            }
        }
        Map<String, Type> types = new HashMap<>();
        members.forEach((name, member) -> types.put(name, member.declaredType()));
        return new TypeConstraint(Type.object(types, optional), defaults, members);
    }

    private TypeConstraint misused(Expression expression, String name) {
        if (KEYWORDS.containsKey(name)) {
            return invalid(expression, "The type " + name + " takes no arguments.");
        }
        if (CONSTRUCTORS.contains(name)) {
            return invalid(expression, name + " takes one argument, which gives the types of what it holds.");
        }
        if (name.equals("optional")) {
            return invalid(expression, "optional(...) can only stand for an attribute of an object type.");
        }
        return invalid(
                expression,
                "There is no type \"" + name + "\"."
                        + Suggestion.didYouMean(
                                name, expression instanceof Expression.Call ? CONSTRUCTORS : KEYWORDS.keySet()));
    }

    private TypeConstraint invalid(Expression expression, String detail) {
        diagnostics.error(expression.range(), "Invalid type specification", detail);
        return TypeConstraint.ANY;
    }
}
