package dev.loam.engine.render;

import dev.loam.engine.value.MapValue;
import dev.loam.engine.value.Mapping;
import dev.loam.engine.value.Mark;
import dev.loam.engine.value.Marks;
import dev.loam.engine.value.Sequence;
import dev.loam.engine.value.SetValue;
import dev.loam.engine.value.Text;
import dev.loam.engine.value.UnknownValue;
import dev.loam.engine.value.Value;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;

/** Compares values. */
enum ValueDiffs {
    /** Under a schema's type. */
    TYPED,
    /** In a dynamic attribute, an output or a JSON string: maps show as objects, sets as lists, and nulls count. */
    UNTYPED;

    Diff compare(Sides sides) {
        return opaque(sides, this::compare).orElseGet(() -> {
            if (sides.before() != null && sides.after() != null && kind(sides.before()) != kind(sides.after())) {
                return retyped(sides);
            }
            return switch (sides.either()) {
                case Mapping mapping ->
                    entries(sides, this == TYPED && mapping instanceof MapValue ? Diff.Style.MAP : Diff.Style.OBJECT);
                case Sequence sequence -> elements(sides, this == UNTYPED || !(sequence instanceof SetValue));
                default -> StringDiffs.compare(sides);
            };
        });
    }

    /** Present if a side is hidden or unknown. */
    static Optional<Diff> opaque(Sides sides, Function<Sides, Diff> known) {
        Value before = sides.before();
        Value after = sides.after();
        if (sides.present().anyMatch(value -> !value.marks().isEmpty())) {
            boolean was = before != null && before.marks().contains(Mark.SENSITIVE);
            boolean is = after != null && after.marks().contains(Mark.SENSITIVE);
            boolean same =
                    before != null && after != null && Marks.strip(before).equals(Marks.strip(after));
            return Optional.of(sides.diff(!same || was != is, new Diff.Hidden(was, is, same)));
        }
        if (after instanceof UnknownValue) {
            Optional<Diff> old = before == null || !before.isKnown()
                    ? Optional.empty()
                    : Optional.of(known.apply(sides.onlyBefore()));
            return Optional.of(sides.diff(true, new Diff.Unknown(old)));
        }
        return Optional.empty();
    }

    static Diff entries(Sides sides, Diff.Style style, Function<String, Optional<Diff>> member) {
        SortedMap<String, Diff> members = new TreeMap<>(Text.ORDER);
        sides.keys().forEach(key -> member.apply(key).ifPresent(diff -> members.put(key, diff)));
        return sides.diff(members.values().stream().anyMatch(Diff::changes), new Diff.Entries(style, members));
    }

    static Diff elements(Sides sides, boolean ordered, boolean showsContext, List<Diff> members) {
        return sides.diff(members.stream().anyMatch(Diff::changes), new Diff.Elements(ordered, showsContext, members));
    }

    private Diff entries(Sides sides, Diff.Style style) {
        return entries(
                sides,
                style,
                key -> Optional.of(
                                this == TYPED && style == Diff.Style.OBJECT
                                        ? sides.member(key).withoutNulls()
                                        : sides.member(key))
                        .filter(member -> !member.isAbsent())
                        .map(this::compare));
    }

    private Diff elements(Sides sides, boolean ordered) {
        List<Value> before = sides.oldElements();
        List<Value> after = sides.newElements();
        List<Alignment.Pair> pairs = ordered
                ? Alignment.inOrder(
                        before.stream().map(Marks::strip).toList(),
                        after.stream().map(Marks::strip).toList(),
                        (old, fresh) -> old instanceof Mapping && fresh instanceof Mapping)
                : Alignment.asSets(before, after);
        return elements(
                sides,
                ordered,
                ordered,
                pairs.stream().map(pair -> compare(sides.element(pair))).toList());
    }

    private Diff retyped(Sides sides) {
        return sides.diff(true, new Diff.Retyped(compare(sides.onlyBefore()), compare(sides.onlyAfter())));
    }

    private static int kind(Value value) {
        return value instanceof Mapping ? 1 : value instanceof Sequence ? 2 : 0;
    }
}
