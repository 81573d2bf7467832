package dev.loam.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;

@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record InputReference(
        @Required
        @Pattern(Reference.NAME_FORM)
        @Size(max = 253)
        @JsonPropertyDescription("Its name, in the Stack's namespace.")
        String name,

        @JsonPropertyDescription("Go on without it if it does not exist.")
        boolean optional) {}
