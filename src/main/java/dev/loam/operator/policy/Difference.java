package dev.loam.operator.policy;

import dev.loam.engine.plan.ResourceChange;
import dev.loam.engine.value.MapValue;
import dev.loam.engine.value.Mapping;
import dev.loam.engine.value.Marks;
import dev.loam.engine.value.NullValue;
import dev.loam.engine.value.Sequence;
import dev.loam.engine.value.SetValue;
import dev.loam.engine.value.StringValue;
import dev.loam.engine.value.Text;
import dev.loam.engine.value.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;

/** One place at which two values differ. Sets and hidden values are compared whole. */
record Difference(String path, Value before, Value after) {
    static List<Difference> of(ResourceChange change) {
        List<Difference> found = new ArrayList<>();
        compare("", change.before(), change.after(), found);
        return found;
    }

    /** Legacy providers turn null into empty and back at every read. */
    boolean isNullAgainstEmpty() {
        return isBlank(before) && isBlank(after);
    }

    static boolean same(Value left, Value right) {
        return (left.isNull() && right.isNull()) || Marks.strip(left).equals(Marks.strip(right));
    }

    private static void compare(String path, Value before, Value after, List<Difference> found) {
        if (same(before, after)) {
            return;
        }
        if (before instanceof Mapping left && after instanceof Mapping right) {
            SortedSet<String> keys = new TreeSet<>(left.entries().keySet());
            keys.addAll(right.entries().keySet());
            for (String key : keys) {
                compare(
                        path + (right instanceof MapValue ? "[" + Text.quote(key) + "]" : "." + key),
                        left.entries().getOrDefault(key, Value.NULL),
                        right.entries().getOrDefault(key, Value.NULL),
                        found);
            }
        } else if (before instanceof Sequence left
                && after instanceof Sequence right
                && !(right instanceof SetValue)
                && left.elements().size() == right.elements().size()) {
            for (int index = 0; index < left.elements().size(); index++) {
                compare(
                        path + "[" + index + "]",
                        left.elements().get(index),
                        right.elements().get(index),
                        found);
            }
        } else {
            found.add(new Difference(path, before, after));
        }
    }

    private static boolean isBlank(Value value) {
        return switch (value.unmarked()) {
            case NullValue _ -> true;
            case StringValue(String text) -> text.isEmpty();
            case Sequence sequence -> sequence.elements().isEmpty();
            case Mapping mapping -> mapping.entries().isEmpty();
            default -> false;
        };
    }
}
