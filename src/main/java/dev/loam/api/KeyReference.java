package dev.loam.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;

@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record KeyReference(
        @Required
        @Pattern(Reference.NAME_FORM)
        @Size(max = 253)
        @JsonPropertyDescription("The object's name, in the Stack's namespace.")
        String name,

        @Required @JsonPropertyDescription("The key within it.")
        String key,

        @JsonPropertyDescription("Go on without it if the object or the key does not exist.")
        boolean optional) {}
