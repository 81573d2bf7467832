package dev.loam.engine.eval;

import dev.loam.engine.address.InstanceKey;
import dev.loam.engine.config.Repetition;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.DiagnosticException;
import dev.loam.engine.diagnostic.SourceRange;
import dev.loam.engine.hcl.Evaluator;
import dev.loam.engine.hcl.Expression;
import dev.loam.engine.hcl.Scope;
import dev.loam.engine.value.BoolValue;
import dev.loam.engine.value.Mapping;
import dev.loam.engine.value.Mark;
import dev.loam.engine.value.NumberValue;
import dev.loam.engine.value.Sequence;
import dev.loam.engine.value.SetValue;
import dev.loam.engine.value.StringValue;
import dev.loam.engine.value.Type;
import dev.loam.engine.value.Value;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The instances of a resource or a module call, in one instance of its module.
 *
 * @param instances each key with the names that its instance may use: {@code count} or {@code each}
 * @param marks of the value that gave the keys
 */
public record Expansion(Repetition repetition, Map<InstanceKey, Map<String, Value>> instances, Set<Mark> marks) {
    /** How many resource and module instances one configuration may have. */
    public static final int MAX_INSTANCES = 200_000;

    private static final Map<InstanceKey, Map<String, Value>> ONE = Map.of(InstanceKey.NONE, Map.of());

    static Expansion of(Repetition repetition, Scope scope) {
        UnaryOperator<Diagnostic> explained = error -> error.values().isEmpty()
                        && error.subject().equals(repetition.argument().map(Expression::range))
                ? error.withValues(
                        Evaluator.describeReferences(repetition.argument().orElseThrow(), scope))
                : error;
        try {
            return evaluate(repetition, scope);
        } catch (NotKnownYet unknown) {
            throw new NotKnownYet(explained.apply(unknown.diagnostics().getFirst()));
        } catch (DiagnosticException failure) {
            throw failure.map(explained);
        }
    }

    private static Expansion evaluate(Repetition repetition, Scope scope) {
        return switch (repetition) {
            case Repetition.Single _ -> new Expansion(repetition, ONE, Set.of());
            case Repetition.Count(Expression count) -> new Expansion(repetition, counted(count, scope), Set.of());
            case Repetition.Enabled(Expression enabled) ->
                new Expansion(repetition, isEnabled(enabled, scope) ? ONE : Map.of(), Set.of());
            case Repetition.ForEach(Expression forEach) -> {
                Value collection = forEach(forEach, scope);
                yield new Expansion(repetition, keyed(collection, forEach), collection.marks());
            }
        };
    }

    /** One instance that stands for any, after the argument has been checked as far as it is known. tofu leaves {@code enabled} alone. */
    static Expansion placeholder(Repetition repetition, Scope scope) {
        try {
            if (!(repetition instanceof Repetition.Enabled)) {
                of(repetition, scope);
            }
        } catch (NotKnownYet _) {
            // Only a plan has the values.
        }
        Map<String, Value> names = switch (repetition) {
            case Repetition.Count _ -> Map.of("count", Value.object(Map.of("index", Value.unknown(Type.NUMBER))));
            case Repetition.ForEach _ -> each(Value.unknown(Type.STRING), Value.UNKNOWN);
            case Repetition.Single _, Repetition.Enabled _ -> Map.of();
        };
        return new Expansion(repetition, Map.of(InstanceKey.NONE, names), Set.of());
    }

    /** The {@code for_each} of an import block, which may also be a list. */
    public static List<Map<String, Value>> ofImport(Expression forEach, Scope scope) {
        Value collection = argument("for_each", forEach, scope);
        if (!collection.isKnown()) {
            throw unknown("for_each", forEach);
        }
        if (collection.unmarked() instanceof Sequence list && !(list instanceof SetValue)) {
            return IntStream.range(0, list.elements().size())
                    .mapToObj(at -> each(Value.of(at), list.elements().get(at).marked(collection.marks())))
                    .toList();
        }
        if (collection.unmarked() instanceof SetValue set && set.isWhollyKnown()) {
            return set.elements().stream()
                    .map(element -> element.marked(collection.marks()))
                    .map(element -> each(element, element))
                    .toList();
        }
        return List.copyOf(keyed(collection, forEach).values());
    }

    /** What an object that is no longer configured still knows about itself. */
    public static Map<String, Value> namesOf(InstanceKey key) {
        return switch (key) {
            case InstanceKey.None _ -> Map.of();
            case InstanceKey.Index(int index) -> Map.of("count", Value.object(Map.of("index", Value.of(index))));
            case InstanceKey.Name(String name) -> each(Value.of(name), Value.UNKNOWN);
        };
    }

    /** The value of the block as a whole. */
    Value assemble(Function<InstanceKey, Value> instance) {
        return switch (repetition) {
            case Repetition.Single _, Repetition.Enabled _ ->
                instances.isEmpty() ? Value.NULL : instance.apply(InstanceKey.NONE);
            case Repetition.Count _ ->
                Value.tuple(instances.keySet().stream().map(instance).toList());
            case Repetition.ForEach _ ->
                Value.object(instances.keySet().stream()
                                .collect(Collectors.toMap(key -> ((InstanceKey.Name) key).value(), instance)))
                        .marked(marks);
        };
    }

    static DiagnosticException tooMany(SourceRange range) {
        return Diagnostic.error(
                        range,
                        "Too many instances",
                        "A configuration may have %d resource and module instances at most. Split it up."
                                .formatted(MAX_INSTANCES))
                .exception();
    }

    private static Map<InstanceKey, Map<String, Value>> counted(Expression expression, Scope scope) {
        if (!(Required.value(expression, scope, Type.NUMBER, "Invalid count argument")
                        .unmarked()
                instanceof NumberValue number)) {
            throw unknown("count", expression);
        }
        if (!number.isInteger() || number.signum() < 0) {
            throw invalid("count", expression, "It must be a whole number that is not negative.")
                    .exception();
        }
        long count = number.asLong().orElse(Long.MAX_VALUE);
        if (count > MAX_INSTANCES) {
            throw tooMany(expression.range());
        }
        Map<InstanceKey, Map<String, Value>> instances = new LinkedHashMap<>();
        IntStream.range(0, (int) count)
                .mapToObj(InstanceKey.Index::new)
                .forEach(key -> instances.put(key, namesOf(key)));
        return instances;
    }

    private static boolean isEnabled(Expression expression, Scope scope) {
        Value enabled = Required.converted(
                argument("enabled", expression, scope), Type.BOOL, expression, "Invalid enabled argument");
        if (!enabled.isKnown()) {
            throw unknown("enabled", expression);
        }
        return enabled.unmarked() == BoolValue.TRUE;
    }

    /** Its kind is judged even while it is unknown, and the type of a set even if that is empty. */
    private static Value forEach(Expression expression, Scope scope) {
        Value collection = argument("for_each", expression, scope);
        if (!(collection.unmarked() instanceof Mapping)) {
            switch (collection.type()) {
                case Type.Primitive _, Type.ListType _, Type.TupleType _ -> throw notKeyed(collection, expression);
                case Type.SetType(Type element)
                when collection.isKnown() && !element.equals(Type.STRING) && !element.equals(Type.DYNAMIC) ->
                    throw invalid(
                                    "for_each",
                                    expression,
                                    "A set must hold strings only, and this is %s."
                                            .formatted(collection.type().describeOne()))
                            .exception();
                default -> {}
            }
        }
        if (!collection.isKnown()) {
            throw unknown("for_each", expression);
        }
        return collection;
    }

    private static Map<InstanceKey, Map<String, Value>> keyed(Value collection, Expression expression) {
        Map<InstanceKey, Map<String, Value>> instances = new LinkedHashMap<>();
        BiConsumer<String, Value> add = (key, value) -> instances.put(
                new InstanceKey.Name(key),
                each(Value.of(key).marked(collection.marks()), value.marked(collection.marks())));
        switch (collection.unmarked()) {
            case Mapping mapping -> mapping.entries().forEach(add);
            case SetValue set when !set.isWhollyKnown() -> throw unknown("for_each", expression);
            case SetValue set ->
                set.elements().forEach(element -> {
                    if (!(element instanceof StringValue(String key))) {
                        throw invalid(
                                        "for_each",
                                        expression,
                                        "A set must hold strings only, and this one holds a null.")
                                .exception();
                    }
                    add.accept(key, element);
                });
            default -> throw notKeyed(collection, expression);
        }
        return instances;
    }

    private static Value argument(String name, Expression expression, Scope scope) {
        Value value = Evaluator.evaluate(expression, scope);
        if (value.marks().contains(Mark.EPHEMERAL)) {
            throw invalid(
                            name,
                            expression,
                            "An ephemeral value cannot decide which instances exist, because those are stored.")
                    .exception();
        }
        if (value.marks().contains(Mark.SENSITIVE)) {
            throw invalid(
                            name,
                            expression,
                            "A sensitive value cannot be used here, because the instances would reveal it.")
                    .exception();
        }
        if (value.isNull()) {
            throw invalid(name, expression, "It must not be null.").exception();
        }
        return value;
    }

    private static Map<String, Value> each(Value key, Value value) {
        return Map.of("each", Value.object(Map.of("key", key, "value", value)));
    }

    private static DiagnosticException notKeyed(Value collection, Expression expression) {
        return invalid(
                        "for_each",
                        expression,
                        "It must be a map or a set of strings, and this is a %s. toset() turns a list of strings into a set."
                                .formatted(collection.type().describe()))
                .exception();
    }

    private static NotKnownYet unknown(String name, Expression expression) {
        return new NotKnownYet(invalid(
                name,
                expression,
                "The %s value depends on something that is not known until apply, so the instances cannot be planned. Derive it from variables or from what exists, or apply what it depends on first."
                        .formatted(name)));
    }

    private static Diagnostic invalid(String name, Expression expression, String detail) {
        return Diagnostic.error(expression.range(), "Invalid %s argument".formatted(name), detail);
    }
}
