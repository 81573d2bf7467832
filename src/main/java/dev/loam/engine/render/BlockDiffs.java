package dev.loam.engine.render;

import dev.loam.engine.schema.Schema;
import dev.loam.engine.value.Sequence;
import dev.loam.engine.value.Text;
import dev.loam.engine.value.Type;
import dev.loam.engine.value.UnknownValue;
import dev.loam.engine.value.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** Compares objects by their schema. */
final class BlockDiffs {
    private BlockDiffs() {}

    static Diff compare(Schema schema, Sides sides) {
        return ValueDiffs.opaque(sides, known -> compare(schema, known)).orElseGet(() -> {
            SortedMap<String, Diff> attributes = new TreeMap<>(Text.ORDER);
            schema.attributes()
                    .forEach((name, attribute) -> attribute(
                                    attribute,
                                    attribute.type().equals(Type.STRING)
                                            ? withoutEmptyStrings(sides.member(name))
                                            : sides.member(name))
                            .ifPresent(member -> attributes.put(name, member)));
            List<Diff.NestedBlock> blocks = new ArrayList<>();
            schema.blocks()
                    .forEach((name, nested) -> blocks.addAll(
                            blocks(name, nested, sides.member(name).withoutNulls())));
            Diff diff = sides.diff(
                    attributes.values().stream().anyMatch(Diff::changes)
                            || blocks.stream().anyMatch(block -> block.diff().changes()),
                    new Diff.Block(attributes, blocks));
            // No plan records a write-only value, so it shares the fate of its block.
            schema.attributes().forEach((name, attribute) -> {
                if (attribute.is(Schema.Flag.WRITE_ONLY)) {
                    attributes.put(
                            name,
                            new Diff(
                                    diff.action(),
                                    !sides.member(name).forcing().isEmpty(),
                                    new Diff.Literal("(write-only attribute)")));
                }
            });
            return diff;
        });
    }

    /** Providers of the older SDK write an empty string where there is none. */
    private static Sides withoutEmptyStrings(Sides sides) {
        Value empty = Value.of("");
        if (sides.forcing().contains(List.of()) && !Objects.equals(sides.before(), sides.after())) {
            return sides;
        }
        return new Sides(
                sides.before() == null || sides.before().unmarked().equals(empty) ? null : sides.before(),
                sides.after() == null || sides.after().unmarked().equals(empty) ? null : sides.after(),
                sides.forcing());
    }

    private static Optional<Diff> attribute(Schema.Attribute attribute, Sides given) {
        Sides sides = given.withoutNulls();
        if (sides.isAbsent()) {
            return Optional.empty();
        }
        ValueDiffs values = attribute.type() instanceof Type.Dynamic ? ValueDiffs.UNTYPED : ValueDiffs.TYPED;
        return Optional.of(attribute
                .nested()
                .map(nested -> nestedAttribute(nested, sides))
                .orElseGet(() -> values.compare(sides)));
    }

    private static Diff nestedAttribute(Schema.Nested nested, Sides sides) {
        Function<Sides, Diff> object = member -> nestedObject(nested.schema(), member);
        return ValueDiffs.opaque(sides, known -> nestedAttribute(nested, known))
                .orElseGet(() -> switch (nested.nesting()) {
                    case SINGLE, GROUP -> object.apply(sides);
                    case MAP ->
                        ValueDiffs.entries(sides, Diff.Style.MAP, key -> Optional.of(object.apply(sides.member(key))));
                    case LIST, SET ->
                        ValueDiffs.elements(
                                sides,
                                nested.nesting() == Schema.Nesting.LIST,
                                false,
                                elements(nested, sides).map(object).toList());
                });
    }

    private static Diff nestedObject(Schema schema, Sides sides) {
        if (sides.present().anyMatch(Value::isNull)) {
            return ValueDiffs.TYPED.compare(sides);
        }
        return ValueDiffs.opaque(sides, known -> nestedObject(schema, known))
                .orElseGet(() -> ValueDiffs.entries(
                        sides,
                        Diff.Style.NESTED_ATTRIBUTES,
                        name -> Optional.ofNullable(schema.attributes().get(name))
                                .flatMap(attribute -> attribute(attribute, sides.member(name)))));
    }

    private static Stream<Sides> elements(Schema.Nested nested, Sides sides) {
        List<Alignment.Pair> pairs = nested.nesting() == Schema.Nesting.SET
                ? Alignment.asSets(sides.oldElements(), sides.newElements())
                : Alignment.byPosition(
                        sides.oldElements().size(), sides.newElements().size());
        return pairs.stream().map(sides::element);
    }

    private static List<Diff.NestedBlock> blocks(String name, Schema.Nested nested, Sides sides) {
        if (sides.isAbsent()) {
            return List.of();
        }
        Schema schema = nested.schema();
        if (sides.present().anyMatch(value -> !value.marks().isEmpty())) {
            boolean empty = sides.present()
                    .allMatch(value -> value.unmarked() instanceof Sequence blocks
                            && blocks.elements().isEmpty());
            return empty ? List.of() : List.of(new Diff.NestedBlock(name, compare(schema, sides)));
        }
        if (sides.after() instanceof UnknownValue
                && nested.nesting() != Schema.Nesting.SINGLE
                && nested.nesting() != Schema.Nesting.GROUP) {
            List<Diff.NestedBlock> blocks = new ArrayList<>(blocks(name, nested, sides.onlyBefore()));
            blocks.add(new Diff.NestedBlock(name, compare(schema, new Sides(null, sides.after(), sides.forcing()))));
            return List.copyOf(blocks);
        }
        boolean forces = sides.forcing().contains(List.of());
        Stream<Diff.NestedBlock> blocks = switch (nested.nesting()) {
            case SINGLE, GROUP -> Stream.of(new Diff.NestedBlock(name, compare(schema, sides)));
            case MAP ->
                sides.keys().stream()
                        .map(key ->
                                new Diff.NestedBlock(name + " " + Text.quote(key), compare(schema, sides.member(key))));
            case LIST, SET ->
                elements(nested, sides).map(element -> new Diff.NestedBlock(name, compare(schema, element)));
        };
        return blocks.map(block -> forces && block.diff().changes()
                        ? new Diff.NestedBlock(block.header(), block.diff().forcing())
                        : block)
                .toList();
    }
}
