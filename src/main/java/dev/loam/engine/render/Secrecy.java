package dev.loam.engine.render;

import dev.loam.engine.plan.ResourceChange;
import dev.loam.engine.schema.SchemaValues;
import dev.loam.engine.value.Mapping;
import dev.loam.engine.value.Mark;
import dev.loam.engine.value.Marks;
import dev.loam.engine.value.NumberValue;
import dev.loam.engine.value.Sequence;
import dev.loam.engine.value.StringValue;
import dev.loam.engine.value.Value;
import dev.loam.engine.value.ValuePath;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** What of a change may be shown. */
final class Secrecy {
    private Secrecy() {}

    static Value before(ResourceChange change) {
        return SchemaValues.markSensitive(change.type().schema(), change.before());
    }

    static Value after(ResourceChange change) {
        return SchemaValues.markSensitive(change.type().schema(), change.after());
    }

    /** Hides what stands where the other side of a change is hidden: a state does not record every mark. */
    static Value alsoHiding(Value value, Value other) {
        if (!other.isHidden() || value.isNull() || !value.marks().isEmpty()) {
            return value;
        }
        boolean untracked = other.deepMarks().contains(Mark.SECRET);
        if (value instanceof Mapping mapping && other instanceof Mapping counterpart) {
            Value absent = untracked ? Value.NULL.marked(Mark.SECRET) : Value.NULL;
            return mapping.mapEntries(
                    (key, member) -> alsoHiding(member, counterpart.entries().getOrDefault(key, absent)));
        }
        if (value instanceof Sequence sequence && other instanceof Sequence counterpart) {
            List<Value> old = sequence.elements();
            List<Value> fresh = counterpart.elements();
            return sequence.withElements(
                    untracked
                            ? hidingAnywhere(old, fresh)
                            : IntStream.range(0, old.size())
                                    .mapToObj(at ->
                                            at < fresh.size() ? alsoHiding(old.get(at), fresh.get(at)) : old.get(at))
                                    .toList());
        }
        return value.isKnown() ? value.marked(Mark.SECRET) : value;
    }

    /** Elements move, so any old one may be what a hidden new one replaces. */
    private static List<Value> hidingAnywhere(List<Value> old, List<Value> fresh) {
        Set<Value> shown = new HashSet<>();
        Map<Set<ValuePath>, Value> hiddenByShape = new HashMap<>();
        for (Value element : fresh) {
            if (element.isHidden()) {
                hiddenByShape.putIfAbsent(Marks.paths(element).keySet(), element);
            } else {
                shown.add(element);
            }
        }
        return old.stream()
                .map(element -> {
                    Value result = element;
                    for (Value pattern : shown.contains(element) ? List.<Value>of() : hiddenByShape.values()) {
                        result = alsoHiding(result, pattern);
                    }
                    return result;
                })
                .toList();
    }

    /** Whether an import id, which is built from attributes, would give a hidden one away. */
    static boolean betrays(String id, ResourceChange change) {
        return holds(id, after(change), false);
    }

    private static boolean holds(String id, Value value, boolean hidden) {
        boolean covered = hidden || !value.marks().isEmpty();
        return switch (value.unmarked()) {
            case StringValue(String text) -> covered && !text.isEmpty() && id.contains(text);
            case NumberValue number -> covered && id.contains(number.toString());
            case Sequence sequence -> sequence.elements().stream().anyMatch(element -> holds(id, element, covered));
            case Mapping mapping -> mapping.entries().values().stream().anyMatch(member -> holds(id, member, covered));
            default -> false;
        };
    }
}
