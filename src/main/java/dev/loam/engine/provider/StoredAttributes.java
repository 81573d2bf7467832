package dev.loam.engine.provider;

import com.fasterxml.jackson.core.*;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.provider.ProviderSchema.ResourceType;
import dev.loam.engine.value.Type;
import java.io.IOException;

/** What is done to stored attributes before any provider upgrades them. */
public final class StoredAttributes {
    private static final JsonFactory JSON = JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Integer.MAX_VALUE)
                    .maxNameLength(Integer.MAX_VALUE)
                    .build())
            .build();

    private StoredAttributes() {}

    /**
     * The JSON to upgrade: at the provider's own schema version, without the attributes that the schema has dropped. Throws a
     * {@link DiagnosticException} for a version above it.
     */
    public static String prepare(ResourceType type, Provider.Stored stored) {
        if (stored.schemaVersion() > type.version()) {
            throw Diagnostic.error(
                            "Resource instance managed by newer provider version",
                            "This %s was stored with schema version %d, and the selected provider knows only version %d. Upgrade the provider to work with this state."
                                    .formatted(type.name(), stored.schemaVersion(), type.version()))
                    .exception();
        }
        if (stored.schemaVersion() < type.version() || stored.json().isEmpty()) {
            return stored.json();
        }
        java.io.StringWriter text = new java.io.StringWriter(stored.json().length());
        try (JsonParser in = JSON.createParser(stored.json());
                JsonGenerator out = JSON.createGenerator(text)) {
            in.nextToken();
            copy(in, out, type.schema().type());
        } catch (IOException forTheProviderToReport) {
            return stored.json();
        }
        return text.toString();
    }

    private static void copy(JsonParser in, JsonGenerator out, Type type) throws IOException {
        Type element = type instanceof Type.CollectionType collection ? collection.element() : Type.DYNAMIC;
        if (in.currentToken() == JsonToken.START_OBJECT) {
            out.writeStartObject();
            for (String name = in.nextFieldName(); name != null; name = in.nextFieldName()) {
                Type member = type instanceof Type.ObjectType object
                        ? object.attributes().get(name)
                        : element;
                in.nextToken();
                if (member == null) {
                    in.skipChildren();
                } else {
                    out.writeFieldName(name);
                    copy(in, out, member);
                }
            }
            out.writeEndObject();
        } else if (in.currentToken() == JsonToken.START_ARRAY) {
            out.writeStartArray();
            while (in.nextToken() != JsonToken.END_ARRAY) {
                copy(in, out, element);
            }
            out.writeEndArray();
        } else if (in.currentToken() != null && in.currentToken().isNumeric()) {
            out.writeNumber(in.getText());
        } else {
            out.copyCurrentEvent(in);
        }
    }
}
