package dev.loam.engine.render;

import dev.loam.engine.plan.Action;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;

/**
 * How one value changes, as far as a person may see it. It holds nothing hidden.
 *
 * @param action a no-op, create, update or delete
 */
record Diff(Action action, boolean forcesReplacement, Shape shape) {
    sealed interface Shape {}

    /** The text of a primitive, or both texts with an arrow. */
    record Literal(String text) implements Shape {}

    record Lines(List<Line> lines) implements Shape {}

    record Line(Action action, String text) {}

    /** A string that holds a JSON document. */
    record Json(Diff document) implements Shape {}

    record Hidden(boolean wasSensitive, boolean isSensitive, boolean sameValue) implements Shape {}

    record Unknown(Optional<Diff> before) implements Shape {}

    record Retyped(Diff before, Diff after) implements Shape {}

    record Entries(Style style, SortedMap<String, Diff> members) implements Shape {}

    enum Style {
        OBJECT,
        NESTED_ATTRIBUTES,
        MAP
    }

    record Elements(boolean ordered, boolean showsContext, List<Diff> members) implements Shape {}

    record Block(SortedMap<String, Diff> attributes, List<NestedBlock> blocks) implements Shape {}

    /** @param header the type, and the label if it has one */
    record NestedBlock(String header, Diff diff) {}

    boolean changes() {
        return action != Action.NO_OP;
    }

    Diff forcing() {
        return new Diff(action, true, shape);
    }
}
