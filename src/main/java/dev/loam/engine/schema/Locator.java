package dev.loam.engine.schema;

import dev.loam.engine.diagnostic.SourceRange;
import dev.loam.engine.hcl.Expression;
import dev.loam.engine.hcl.Expressions;
import dev.loam.engine.value.NumberValue;
import dev.loam.engine.value.StringValue;
import dev.loam.engine.value.Type;
import dev.loam.engine.value.ValuePath;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Follows the path of a value through the source for as long as the source shows the way. */
final class Locator {
    private Locator() {}

    static Optional<SourceRange> inBody(Layout layout, List<ValuePath.Step> steps) {
        if (steps.isEmpty()) {
            return Optional.empty();
        }
        String name = name(steps.getFirst()).orElse("");
        Layout.Argument argument = layout.arguments().get(name);
        if (argument != null) {
            return Optional.of(inExpression(argument.source().expression(), rest(steps)));
        }
        Layout.Blocks blocks = layout.blocks().get(name);
        return blocks == null || blocks.sources().isEmpty()
                ? Optional.empty()
                : Optional.of(inBlocks(blocks, rest(steps)));
    }

    private static SourceRange inBlocks(Layout.Blocks blocks, List<ValuePath.Step> steps) {
        List<Layout.Source> sources = blocks.sources();
        if (steps.isEmpty()) {
            return sources.getFirst().header();
        }
        Optional<Layout.Source> source = switch (blocks.nested().nesting()) {
            case SINGLE, GROUP -> Optional.of(sources.getFirst());
            case SET -> sources.size() == 1 ? Optional.of(sources.getFirst()) : Optional.empty();
            case LIST -> atPosition(sources, position(steps.getFirst()));
            case MAP -> withLabel(sources, name(steps.getFirst()).orElse(""));
        };
        List<ValuePath.Step> inner = blocks.nested().collectionType() instanceof Type.ObjectType ? steps : rest(steps);
        return source.map(block -> inBody(block.content(), inner).orElse(block.header()))
                .orElse(sources.getFirst().header());
    }

    /** From the first dynamic block on, positions depend on values; that block is the best guess. */
    private static Optional<Layout.Source> atPosition(List<Layout.Source> sources, long position) {
        for (int at = 0; at < sources.size(); at++) {
            if (at == position || sources.get(at) instanceof Layout.Dynamic) {
                return Optional.of(sources.get(at));
            }
        }
        return Optional.empty();
    }

    private static Optional<Layout.Source> withLabel(List<Layout.Source> sources, String label) {
        return sources.stream()
                .filter(source ->
                        source instanceof Layout.Static block && block.label().equals(label))
                .findFirst()
                .or(() -> sources.stream()
                        .filter(Layout.Dynamic.class::isInstance)
                        .findFirst());
    }

    private static SourceRange inExpression(Expression expression, List<ValuePath.Step> steps) {
        if (steps.isEmpty()) {
            return expression.range();
        }
        long position = position(steps.getFirst());
        List<Expression> elements = Expressions.asList(expression).orElse(List.of());
        if (position >= 0 && position < elements.size()) {
            return inExpression(elements.get((int) position), rest(steps));
        }
        Optional<String> name = name(steps.getFirst());
        for (Map.Entry<Expression, Expression> item :
                Expressions.asMap(expression).orElse(List.of())) {
            if (name.isPresent() && name.equals(constantKey(item.getKey()))) {
                return inExpression(item.getValue(), rest(steps));
            }
        }
        return expression.range();
    }

    private static Optional<String> constantKey(Expression key) {
        return switch (key) {
            case Expression.BareKey bare -> Optional.of(bare.name());
            case Expression.JsonString string -> Optional.of(string.text());
            case Expression.Literal(StringValue string, SourceRange _) -> Optional.of(string.text());
            default -> Optional.empty();
        };
    }

    private static Optional<String> name(ValuePath.Step step) {
        return switch (step) {
            case ValuePath.Attribute(String name) -> Optional.of(name);
            case ValuePath.Index(StringValue key) -> Optional.of(key.text());
            case ValuePath.Index _ -> Optional.empty();
        };
    }

    private static long position(ValuePath.Step step) {
        return step instanceof ValuePath.Index(NumberValue index)
                ? index.asLong().orElse(-1)
                : -1;
    }

    private static List<ValuePath.Step> rest(List<ValuePath.Step> steps) {
        return steps.subList(1, steps.size());
    }
}
