package dev.loam.engine.schema;

import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.DiagnosticException;
import dev.loam.engine.diagnostic.SourceRange;
import dev.loam.engine.hcl.Elements;
import dev.loam.engine.hcl.Evaluator;
import dev.loam.engine.hcl.Expression;
import dev.loam.engine.hcl.Limits;
import dev.loam.engine.hcl.Scope;
import dev.loam.engine.value.Conversion;
import dev.loam.engine.value.Mark;
import dev.loam.engine.value.StringValue;
import dev.loam.engine.value.Text;
import dev.loam.engine.value.Type;
import dev.loam.engine.value.Value;
import dev.loam.engine.value.ValueException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/** Gives a {@link Layout} its value in one scope. A part that fails is unknown, so that all errors are found. */
final class BodyEvaluation {
    /**
     * @param marks those of the {@code for_each} that generated the block, which each argument written in it takes
     * @param nestedScope for the blocks within, where tofu drops those marks; here what they take from the iterator is hidden
     * @param provisional it stands for the blocks of an unknown {@code for_each}, so its arguments are unknown
     */
    private record Context(Scope scope, Set<Mark> marks, Scope nestedScope, boolean provisional) {
        Context nested() {
            return new Context(nestedScope, Set.of(), nestedScope, provisional);
        }

        /** The iterator holds part of a hidden value without its marks, so no message may quote anything. */
        boolean hidden() {
            return !marks.isEmpty();
        }
    }

    private record Item(String label, Value value, SourceRange header) {}

    /** The blocks of one type, after expansion. */
    private static final class Expansion {
        final List<Item> items = new ArrayList<>();
        Set<Mark> labelMarks = Set.of();
        boolean countKnown = true;
    }

    private final List<Diagnostic> errors = new ArrayList<>();
    private int generated;

    private BodyEvaluation() {}

    static Value evaluate(Layout layout, Scope scope) {
        BodyEvaluation evaluation = new BodyEvaluation();
        Value value;
        try {
            value = evaluation.body(layout, new Context(scope, Set.of(), scope, false));
        } catch (ValueException failure) {
            throw Limits.tooLarge(layout.range(), failure);
        }
        if (!evaluation.errors.isEmpty()) {
            throw new DiagnosticException(evaluation.errors.stream().distinct().toList());
        }
        return value;
    }

    private Value body(Layout layout, Context context) {
        SortedMap<String, Value> members = new TreeMap<>(layout.unset());
        layout.arguments().forEach((name, argument) -> members.put(name, argument(argument, context)));
        layout.blocks().forEach((name, blocks) -> {
            Expansion expansion = expand(blocks, context.nested());
            if (blocks.attribute().isPresent()) {
                asAttribute(name, blocks.attribute().get(), expansion, layout)
                        .ifPresent(value -> members.put(name, value));
                return;
            }
            checkCount(name, blocks.nested(), expansion, layout.range());
            if (!expansion.items.isEmpty() || !expansion.countKnown) {
                members.put(name, asBlocks(name, blocks.nested(), expansion));
            }
        });
        return Value.object(members);
    }

    private Value argument(Layout.Argument argument, Context context) {
        Expression expression = argument.source().expression();
        String name = argument.source().name();
        Value value = context.provisional()
                ? Value.UNKNOWN
                : value(expression, context).orElse(Value.UNKNOWN);
        if (argument.readOnly() && !value.isNull()) {
            errors.add(Diagnostic.error(
                    argument.source().nameRange(),
                    "Value for unconfigurable attribute",
                    "The provider decides the value of " + Text.quote(name) + ", so it cannot be set."));
        }
        try {
            return Conversion.convert(value, argument.constraint()).marked(context.marks());
        } catch (ValueException failure) {
            report(
                    expression,
                    "Incorrect attribute value type",
                    "The value of " + Text.quote(name) + " is unsuitable: " + failure.describe() + ".",
                    context);
            return Conversion.convert(Value.UNKNOWN, argument.constraint());
        }
    }

    private Expansion expand(Layout.Blocks blocks, Context context) {
        Expansion expansion = new Expansion();
        for (Layout.Source source : blocks.sources()) {
            switch (source) {
                case Layout.Static block ->
                    expansion.items.add(new Item(block.label(), body(block.content(), context), block.header()));
                case Layout.Dynamic dynamic -> generate(dynamic, context, expansion);
            }
        }
        return expansion;
    }

    private void generate(Layout.Dynamic dynamic, Context outer, Expansion expansion) {
        Optional<Value> given = value(dynamic.forEach(), outer).filter(value -> isIterable(value, dynamic, outer));
        if (given.isEmpty()) {
            expansion.countKnown = false;
            return;
        }
        Value collection = given.get();
        if (!collection.isKnown()) {
            expansion.countKnown = false;
            Context context = inside(dynamic, collection, Value.UNKNOWN, Value.UNKNOWN, outer);
            expansion.items.add(new Item("", content(dynamic, context), dynamic.header()));
            return;
        }
        int before = errors.size();
        Elements.forEach(collection, outer.scope().cancellation(), (key, element) -> {
            if (errors.size() > before) {
                // The first element that fails speaks for all.
                expansion.countKnown = false;
                return;
            }
            Context context = inside(dynamic, collection, key, element, outer);
            String label = dynamic.label()
                    .map(source -> label(source, context, expansion))
                    .orElse("");
            expansion.items.add(new Item(label, content(dynamic, context), dynamic.header()));
        });
    }

    private Value content(Layout.Dynamic dynamic, Context context) {
        if (++generated > DecodedBody.GENERATED_BLOCKS) {
            throw new Limits.ExceededException(Diagnostic.error(
                    dynamic.header(),
                    "Result is too large",
                    "The dynamic blocks of one body can generate " + DecodedBody.GENERATED_BLOCKS + " blocks."));
        }
        errors.addAll(dynamic.contentErrors());
        return body(dynamic.content(), context);
    }

    private static Context inside(Layout.Dynamic dynamic, Value collection, Value key, Value element, Context outer) {
        Value iterator = Value.object(Map.of("key", key, "value", element));
        Scope scope = outer.scope().with(Map.of(dynamic.iterator(), iterator));
        return new Context(
                scope,
                collection.marks(),
                collection.marks().isEmpty()
                        ? scope
                        : outer.scope().with(Map.of(dynamic.iterator(), iterator.marked(Mark.SECRET))),
                outer.provisional() || !collection.isKnown());
    }

    private boolean isIterable(Value collection, Layout.Dynamic dynamic, Context context) {
        boolean iterable = !collection.isNull() && Elements.exist(collection);
        if (!iterable) {
            report(
                    dynamic.forEach(),
                    "Invalid dynamic for_each value",
                    "for_each needs a collection, and this is "
                            + (collection.isNull()
                                    ? "null"
                                    : "a " + collection.type().describe())
                            + ". For no blocks, give an empty one.",
                    context);
        }
        return iterable;
    }

    private String label(Expression source, Context context, Expansion expansion) {
        Optional<Value> given = value(source, context);
        if (given.isEmpty()) {
            expansion.countKnown = false;
            return "";
        }
        Value label = given.get();
        Set<Mark> marks = label.marks();
        if (label.isKnown()
                && !label.isNull()
                && label.type() instanceof Type.Primitive
                && !marks.contains(Mark.SENSITIVE)
                && !marks.contains(Mark.EPHEMERAL)) {
            if (marks.contains(Mark.SECRET) || context.hidden()) {
                expansion.labelMarks = Set.of(Mark.SECRET);
            }
            return ((StringValue) Conversion.convert(label.unmarked(), Type.STRING)).text();
        }
        expansion.countKnown = false;
        report(
                source,
                "Invalid dynamic block label",
                "A label must be a string that is known before the apply, and neither null, sensitive nor ephemeral.",
                context);
        return "";
    }

    /** With no block the attribute stays null. An unknown {@code for_each} gives one element with unknown arguments. */
    private Optional<Value> asAttribute(String name, Schema.Attribute attribute, Expansion expansion, Layout layout) {
        if (expansion.items.isEmpty()) {
            if (expansion.countKnown && attribute.is(Schema.Flag.REQUIRED)) {
                errors.add(LayoutReader.missingArgument(name, layout.range()));
            }
            return Optional.empty();
        }
        try {
            return Optional.of(Conversion.convert(Value.tuple(values(expansion)), attribute.type()));
        } catch (ValueException failure) {
            errors.add(inconsistent(name, expansion));
            return Optional.empty();
        }
    }

    private Value asBlocks(String name, Schema.Nested nested, Expansion expansion) {
        Type type = nested.blockType();
        Type element = nested.schema().type();
        if (expansion.items.isEmpty() || (!expansion.countKnown && !isSingle(nested))) {
            return Value.unknown(type);
        }
        return switch (nested.nesting()) {
            case SINGLE, GROUP -> expansion.items.getFirst().value();
            case LIST ->
                type instanceof Type.Dynamic ? Value.tuple(values(expansion)) : Value.list(element, values(expansion));
            case SET ->
                element.hasDynamic() ? unifiedSet(name, type, expansion) : Value.set(element, values(expansion));
            case MAP -> {
                Map<String, Value> byLabel = byLabel(name, expansion);
                Value mapping = type instanceof Type.Dynamic ? Value.object(byLabel) : Value.map(element, byLabel);
                yield mapping.marked(expansion.labelMarks);
            }
        };
    }

    private Value unifiedSet(String name, Type type, Expansion expansion) {
        try {
            return Conversion.convert(Value.tuple(values(expansion)), type);
        } catch (ValueException failure) {
            errors.add(inconsistent(name, expansion));
            return Value.unknown(type);
        }
    }

    private static Diagnostic inconsistent(String name, Expansion expansion) {
        return Diagnostic.error(
                expansion.items.getFirst().header(),
                "Inconsistent argument types in " + name + " blocks",
                "An argument must have the same type in all these blocks.");
    }

    private Map<String, Value> byLabel(String name, Expansion expansion) {
        Map<String, Value> byLabel = new HashMap<>();
        for (Item item : expansion.items) {
            if (byLabel.putIfAbsent(Text.normalize(item.label()), item.value()) != null) {
                errors.add(Diagnostic.error(
                        item.header(),
                        "Duplicate " + name + " block",
                        "Another " + name + " block has the same label."));
            }
        }
        return byLabel;
    }

    private void checkCount(String name, Schema.Nested nested, Expansion expansion, SourceRange body) {
        if (!expansion.countKnown && (!isSingle(nested) || expansion.items.isEmpty())) {
            return;
        }
        int count = expansion.items.size();
        int most = isSingle(nested) ? 1 : nested.maxItems();
        if (nested.nesting() == Schema.Nesting.MAP) {
            return;
        }
        if (count < nested.minItems() && nested.nesting() != Schema.Nesting.GROUP) {
            errors.add(Diagnostic.error(
                    body,
                    isSingle(nested) ? "Missing " + name + " block" : "Insufficient " + name + " blocks",
                    "This needs at least " + blocks(nested.minItems(), name) + "."));
        } else if (most > 0 && count > most) {
            errors.add(Diagnostic.error(
                    expansion.items.get(most).header(),
                    isSingle(nested) ? "Duplicate " + name + " block" : "Too many " + name + " blocks",
                    "At most " + blocks(most, name) + " can stand here."));
        }
    }

    private static String blocks(int count, String name) {
        return count + " " + Text.quote(name) + (count == 1 ? " block" : " blocks");
    }

    private static boolean isSingle(Schema.Nested nested) {
        return nested.nesting() == Schema.Nesting.SINGLE || nested.nesting() == Schema.Nesting.GROUP;
    }

    private static List<Value> values(Expansion expansion) {
        return expansion.items.stream().map(Item::value).toList();
    }

    private Optional<Value> value(Expression expression, Context context) {
        try {
            return Optional.of(Evaluator.evaluate(expression, context.scope()));
        } catch (Limits.ExceededException limit) {
            throw limit;
        } catch (DiagnosticException failure) {
            for (Diagnostic error : failure.diagnostics()) {
                errors.add(
                        context.hidden()
                                ? withheld(error.summary(), error.subject().orElse(expression.range()))
                                : error);
            }
            return Optional.empty();
        }
    }

    private void report(Expression culprit, String summary, String detail, Context context) {
        errors.add(
                context.hidden()
                        ? withheld(summary, culprit.range())
                        : Diagnostic.error(culprit.range(), summary, detail)
                                .withValues(Evaluator.describeReferences(culprit, context.scope())));
    }

    private static Diagnostic withheld(String summary, SourceRange range) {
        return Diagnostic.error(range, summary, Evaluator.WITHHELD);
    }
}
