package dev.loam.engine.function;

import dev.loam.engine.diagnostic.Cancellation;
import dev.loam.engine.value.Conversion;
import dev.loam.engine.value.Mapping;
import dev.loam.engine.value.Type;
import dev.loam.engine.value.Value;
import dev.loam.engine.value.ValueException;
import dev.loam.engine.value.ValueLimits;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.snakeyaml.engine.v2.common.Anchor;
import org.snakeyaml.engine.v2.events.AliasEvent;
import org.snakeyaml.engine.v2.events.CollectionEndEvent;
import org.snakeyaml.engine.v2.events.CollectionStartEvent;
import org.snakeyaml.engine.v2.events.DocumentStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.MappingStartEvent;
import org.snakeyaml.engine.v2.events.NodeEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;

/** Builds the result of {@code yamldecode} from the parser's events. */
final class YamlReader {
    /** @param size how many values it stands for, aliases expanded */
    private record Anchored(Value value, long size) {}

    private final Iterator<Event> events;
    private final Cancellation cancellation;
    private final Map<Anchor, Anchored> anchors = new HashMap<>();
    private long size;
    private int line = 1;

    private YamlReader(String text, Cancellation cancellation) {
        this.events = YamlEvents.of(text);
        this.cancellation = cancellation;
    }

    static Value read(Arguments arguments) {
        YamlReader reader =
                new YamlReader(arguments.string(0), arguments.context().cancellation());
        try {
            return reader.document();
        } catch (YamlEngineException | IllegalArgumentException failure) {
            throw arguments.reject(0, "it cannot be read as YAML", failure.getMessage());
        } catch (ValueException failure) {
            failure.throwIfPastLimit();
            throw arguments.reject(0, "it cannot be read as YAML", "line " + reader.line + ": " + failure.describe());
        }
    }

    private Value document() {
        next();
        if (!(next() instanceof DocumentStartEvent)) {
            throw new ValueException("there is no document");
        }
        Value value = node(next(), 0);
        next();
        if (next() instanceof DocumentStartEvent) {
            throw new ValueException("there is more than one document");
        }
        return value;
    }

    private Event next() {
        cancellation.check();
        Event event = events.next();
        event.getStartMark().ifPresent(mark -> line = mark.getLine() + 1);
        return event;
    }

    private Value node(Event event, int depth) {
        if (event instanceof AliasEvent alias) {
            Anchored target = anchors.get(alias.getAlias());
            if (target == null) {
                throw new ValueException(
                        "the anchor " + alias.getAlias().getValue() + " is not defined, or refers to itself");
            }
            grow(target.size());
            return target.value();
        }
        if (depth > ValueLimits.MAX_DEPTH) {
            throw new ValueException("it is nested deeper than the limit of " + ValueLimits.MAX_DEPTH);
        }
        Optional<Anchor> anchor = ((NodeEvent) event).getAnchor();
        anchor.ifPresent(anchors::remove);
        long before = size;
        grow(1);
        Value value = event instanceof ScalarEvent scalar
                ? YamlScalars.resolve(
                        scalar.getTag().orElse(""),
                        scalar.getValue(),
                        scalar.isPlain(),
                        scalar.isSQuoted() || scalar.isDQuoted())
                : collection((CollectionStartEvent) event, depth + 1);
        anchor.ifPresent(name -> anchors.put(name, new Anchored(value, size - before)));
        return value;
    }

    private void grow(long added) {
        size += added;
        ValueLimits.checkElements(size);
    }

    private Value collection(CollectionStartEvent start, int depth) {
        boolean mapping = start instanceof MappingStartEvent;
        String expected = YamlScalars.STANDARD + (mapping ? "map" : "seq");
        if (!start.getTag().orElse(expected).equals(expected)) {
            throw new ValueException("the tag " + start.getTag().orElseThrow() + " is not supported here");
        }
        List<Value> elements = new ArrayList<>();
        Map<String, Value> entries = new HashMap<>();
        for (Event event = next(); !(event instanceof CollectionEndEvent); event = next()) {
            if (!mapping) {
                elements.add(node(event, depth));
                continue;
            }
            String key = key(node(event, depth));
            Value value = node(next(), depth);
            if (!key.equals("<<")) {
                entries.put(key, value);
            } else if (value instanceof Mapping merged) {
                entries.putAll(merged.entries());
            } else {
                throw new ValueException("only one mapping can be merged with <<");
            }
        }
        return mapping ? Value.object(entries) : Value.tuple(elements);
    }

    private static String key(Value key) {
        if (key.isNull() || !(key.type() instanceof Type.Primitive)) {
            throw new ValueException("a key must be a string, a number or a bool");
        }
        return Shapes.text(Conversion.convert(key, Type.STRING));
    }
}
