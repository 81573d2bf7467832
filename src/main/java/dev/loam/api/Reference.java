package dev.loam.api;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;

/** An object in the Stack's own namespace. */
public record Reference(
        @Required
        @Pattern(Reference.NAME_FORM)
        @Size(max = 253)
        @JsonPropertyDescription("Its name, in the Stack's namespace.")
        String name) {
    static final String NAME_FORM = "^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$";
    static final String PATH_RULE = "!self.startsWith('/') && !('/' + self + '/').contains('/../')";
    static final String PATH_MESSAGE = "must be a relative path without ..";
}
