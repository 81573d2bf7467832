package dev.loam.engine.render;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.loam.engine.address.InstanceKey;
import dev.loam.engine.address.ProviderInstance;
import dev.loam.engine.address.ResourceInstance;
import java.io.IOException;
import java.util.Locale;
import java.util.Optional;

/** Fields that several parts of a JSON plan have. */
record JsonFields(JsonGenerator out) {
    /** The release whose language and formats these are; policy tools read it. */
    private static final String LANGUAGE_VERSION = "1.11.5";

    void versions(String format) throws IOException {
        out.writeStringField("format_version", format);
        out.writeStringField("terraform_version", LANGUAGE_VERSION);
    }

    void identity(ResourceInstance instance, ProviderInstance provider) throws IOException {
        out.writeStringField("address", instance.toString());
        out.writeStringField("mode", lowerCase(instance.resource().mode()));
        out.writeStringField("type", instance.resource().type());
        out.writeStringField("name", instance.resource().name());
        key("index", instance.key());
        out.writeStringField("provider_name", provider.source().toString());
    }

    void key(String field, InstanceKey key) throws IOException {
        switch (key) {
            case InstanceKey.None _ -> {}
            case InstanceKey.Index(int index) -> out.writeNumberField(field, index);
            case InstanceKey.Name(String name) -> out.writeStringField(field, name);
        }
    }

    void optional(String field, Optional<?> text) throws IOException {
        if (text.isPresent()) {
            out.writeStringField(field, text.get().toString());
        }
    }

    static String lowerCase(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }
}
