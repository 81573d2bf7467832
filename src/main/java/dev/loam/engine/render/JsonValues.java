package dev.loam.engine.render;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.loam.engine.plan.OutputChange;
import dev.loam.engine.plan.ResourceChange;
import dev.loam.engine.value.BoolValue;
import dev.loam.engine.value.Mapping;
import dev.loam.engine.value.Mark;
import dev.loam.engine.value.MarkedValue;
import dev.loam.engine.value.NullValue;
import dev.loam.engine.value.NumberValue;
import dev.loam.engine.value.Sequence;
import dev.loam.engine.value.StringValue;
import dev.loam.engine.value.Type;
import dev.loam.engine.value.UnknownValue;
import dev.loam.engine.value.Value;
import java.io.IOException;
import java.util.Map;
import java.util.function.Predicate;

/** A value in a JSON plan, and the two trees of flags that go with it. */
final class JsonValues {
    private final JsonGenerator out;
    private final boolean revealHidden;

    JsonValues(JsonGenerator out, boolean revealHidden) {
        this.out = out;
        this.revealHidden = revealHidden;
    }

    Value before(ResourceChange change) {
        return revealHidden
                ? Secrecy.before(change)
                : Secrecy.alsoHiding(Secrecy.before(change), Secrecy.after(change));
    }

    Value before(OutputChange change) {
        return showsAllOf(change.after()) ? change.before() : change.before().marked(Mark.SECRET);
    }

    boolean showsAllOf(Value value) {
        return revealHidden || !value.isHidden();
    }

    /** An unknown is left out, or null in an array. */
    void value(String field, Value value) throws IOException {
        if (value.isKnown()) {
            out.writeFieldName(field);
            value(value);
        }
    }

    void value(Value value) throws IOException {
        switch (conceals(value) ? Value.NULL : value.unmarked()) {
            case StringValue(String text) -> out.writeString(text);
            case BoolValue truth -> out.writeBoolean(truth.isTrue());
            case NumberValue number when number.isInfinite() -> out.writeString(number.toString());
            case NumberValue number -> out.writeNumber(number.signum() == 0 ? "0" : number.toString());
            case Sequence sequence -> {
                out.writeStartArray();
                for (Value element : sequence.elements()) {
                    value(element);
                }
                out.writeEndArray();
            }
            case Mapping mapping -> {
                out.writeStartObject();
                for (Map.Entry<String, Value> entry : mapping.entries().entrySet()) {
                    value(entry.getKey(), entry.getValue());
                }
                out.writeEndObject();
            }
            case NullValue _, UnknownValue _, MarkedValue _ -> out.writeNull();
        }
    }

    void unknowns(String field, Value value) throws IOException {
        out.writeFieldName(field);
        flags(value, part -> conceals(part) ? !part.isWhollyKnown() : !part.isKnown(), false);
    }

    void sensitivity(String field, Value value) throws IOException {
        out.writeFieldName(field);
        flags(value, part -> conceals(part) || part.marks().contains(Mark.SENSITIVE), true);
    }

    /** Of an output, which is sensitive as a whole or not at all. */
    boolean isSensitive(Value value) {
        return revealHidden ? value.deepMarks().contains(Mark.SENSITIVE) : value.isHidden();
    }

    boolean conceals(Value value) {
        return !revealHidden && !value.marks().isEmpty();
    }

    private void flags(Value value, Predicate<Value> flagged, boolean shapesUnknowns) throws IOException {
        if (flagged.test(value) || !hasShape(value, shapesUnknowns)) {
            out.writeBoolean(flagged.test(value));
        } else if (value.type() instanceof Type.MapType || value.type() instanceof Type.ObjectType) {
            out.writeStartObject();
            if (value.unmarked() instanceof Mapping mapping) {
                for (Map.Entry<String, Value> entry : mapping.entries().entrySet()) {
                    if (flagged.test(entry.getValue()) || hasShape(entry.getValue(), shapesUnknowns)) {
                        out.writeFieldName(entry.getKey());
                        flags(entry.getValue(), flagged, shapesUnknowns);
                    }
                }
            }
            out.writeEndObject();
        } else {
            out.writeStartArray();
            if (value.unmarked() instanceof Sequence sequence) {
                for (Value element : sequence.elements()) {
                    flags(element, flagged, shapesUnknowns);
                }
            }
            out.writeEndArray();
        }
    }

    private boolean hasShape(Value value, boolean evenUnknown) {
        return !value.isNull()
                && !conceals(value)
                && (value.isKnown() || evenUnknown)
                && !(value.type() instanceof Type.Primitive || value.type() instanceof Type.Dynamic);
    }
}
