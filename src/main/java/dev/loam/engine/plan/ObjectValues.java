package dev.loam.engine.plan;

import dev.loam.engine.address.BlockSet;
import dev.loam.engine.address.ProviderInstance;
import dev.loam.engine.provider.Provider.Remote;
import dev.loam.engine.provider.ProviderSchema;
import dev.loam.engine.schema.Schema;
import dev.loam.engine.schema.SchemaValues;
import dev.loam.engine.state.StoredObject;
import dev.loam.engine.value.Mapping;
import dev.loam.engine.value.Mark;
import dev.loam.engine.value.MarkedValue;
import dev.loam.engine.value.Marks;
import dev.loam.engine.value.Sequence;
import dev.loam.engine.value.StringValue;
import dev.loam.engine.value.Type;
import dev.loam.engine.value.Value;
import dev.loam.engine.value.ValueJson;
import dev.loam.engine.value.ValuePath;
import dev.loam.engine.value.Values;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Puts marks back on what providers return, and turns it into stored objects. */
public record ObjectValues(boolean hidesEchoes) {
    /** The attributes that held a value from a Secret, so that a later plan hides it although the Secret has changed. tofu ignores the field. */
    private static final String HIDDEN_FIELD = "hidden_attributes";

    /** Shorter texts occur in others by chance, so they count only where they stand alone. */
    private static final int SHORTEST_ECHO = 6;

    /** A provider's result with the marks that the value behind it had, and those that the schema asks for. */
    public Value marked(Schema schema, Value result, Value origin) {
        Value value = SchemaValues.markSensitive(
                schema, Marks.apply(result, Marks.paths(Marks.remove(origin, Mark.EPHEMERAL))));
        return hidesEchoes && origin.isHidden() ? hideEchoes(value, origin) : value;
    }

    /** The same attribute paths are sensitive as when the object was stored. */
    Value restored(Schema schema, Value result, StoredObject stored) {
        return SchemaValues.markSensitive(schema, Marks.apply(result, stored.sensitivePaths(), Mark.SENSITIVE));
    }

    /** For a plan's {@code before}. */
    Value hiddenAsStored(Value value, StoredObject stored) {
        String names = stored.otherFields().get(HIDDEN_FIELD);
        if (names == null || !(ValueJson.decodeUntyped(names) instanceof Sequence attributes)) {
            return value;
        }
        return Marks.apply(
                value,
                attributes.elements().stream()
                        .flatMap(name -> name instanceof StringValue(String text)
                                ? Stream.of(ValuePath.ROOT.attribute(text))
                                : Stream.empty())
                        .toList(),
                Mark.SECRET);
    }

    /** @param otherFields of the object that this one succeeds, if it is the same remote object */
    public StoredObject stored(
            ProviderInstance provider,
            ProviderSchema.ResourceType type,
            Remote object,
            Standing standing,
            Map<String, String> otherFields) {
        Value value = object.value();
        return new StoredObject(
                provider,
                standing.tainted(),
                type.version(),
                ValueJson.encode(Marks.strip(value), type.schema().type()),
                Map.of(),
                Marks.pathsWith(value, Mark.SENSITIVE),
                object.privateData(),
                standing.dependencies(),
                standing.createBeforeDestroy(),
                withHiddenNames(otherFields, value));
    }

    /** What the state says of an object besides its value. */
    public record Standing(boolean tainted, BlockSet dependencies, boolean createBeforeDestroy) {
        public static Standing of(StoredObject object) {
            return new Standing(object.tainted(), object.dependencies(), object.createBeforeDestroy());
        }

        StoredObject applyTo(StoredObject object, Value value) {
            return new StoredObject(
                    object.provider(),
                    tainted,
                    object.schemaVersion(),
                    object.attributes(),
                    object.flatAttributes(),
                    object.sensitivePaths(),
                    object.privateData(),
                    dependencies,
                    createBeforeDestroy,
                    withHiddenNames(object.otherFields(), value));
        }
    }

    private static Map<String, String> withHiddenNames(Map<String, String> fields, Value value) {
        if (!value.deepMarks().contains(Mark.SECRET) || !(value.unmarked() instanceof Mapping object)) {
            return fields;
        }
        List<StringValue> names = object.entries().entrySet().stream()
                .filter(entry -> entry.getValue().deepMarks().contains(Mark.SECRET))
                .map(entry -> Value.of(entry.getKey()))
                .toList();
        Map<String, String> updated = new LinkedHashMap<>(fields);
        updated.put(HIDDEN_FIELD, ValueJson.encode(Value.list(Type.STRING, names), Type.list(Type.STRING)));
        return updated;
    }

    private static Value hideEchoes(Value value, Value origin) {
        Set<String> texts = new HashSet<>();
        gatherHidden(origin, false, texts);
        if (texts.isEmpty()) {
            return value;
        }
        return Values.transform(
                value,
                (_, part) -> part instanceof StringValue(String text)
                                && (texts.contains(text)
                                        || texts.stream()
                                                .anyMatch(hidden ->
                                                        hidden.length() >= SHORTEST_ECHO && text.contains(hidden)))
                        ? part.marked(Mark.SECRET)
                        : part);
    }

    private static void gatherHidden(Value value, boolean hidden, Set<String> texts) {
        if (!hidden && !value.isHidden()) {
            return;
        }
        switch (value) {
            case MarkedValue marked -> gatherHidden(marked.unmarked(), true, texts);
            case StringValue(String text) when !text.isEmpty() -> texts.add(text);
            case Sequence sequence -> sequence.elements().forEach(element -> gatherHidden(element, hidden, texts));
            case Mapping mapping -> mapping.entries().values().forEach(entry -> gatherHidden(entry, hidden, texts));
            default -> {}
        }
    }
}
