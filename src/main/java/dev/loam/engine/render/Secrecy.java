package dev.loam.engine.render;

import dev.loam.engine.plan.ResourceChange;
import dev.loam.engine.schema.SchemaValues;
import dev.loam.engine.value.Mapping;
import dev.loam.engine.value.Mark;
import dev.loam.engine.value.NumberValue;
import dev.loam.engine.value.Sequence;
import dev.loam.engine.value.StringValue;
import dev.loam.engine.value.Value;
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
        if (value instanceof Mapping mapping && other instanceof Mapping counterpart) {
            return mapping.mapEntries(
                    (key, member) -> alsoHiding(member, counterpart.entries().getOrDefault(key, Value.NULL)));
        }
        if (value instanceof Sequence sequence
                && other instanceof Sequence counterpart
                && sequence.elements().size() == counterpart.elements().size()) {
            return sequence.withElements(IntStream.range(0, sequence.elements().size())
                    .mapToObj(at -> alsoHiding(
                            sequence.elements().get(at), counterpart.elements().get(at)))
                    .toList());
        }
        // Elements that came or went leave no telling which old one was hidden.
        return value.isKnown() ? value.marked(Mark.SECRET) : value;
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
