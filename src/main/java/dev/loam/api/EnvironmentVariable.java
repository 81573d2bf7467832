package dev.loam.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.ValidationRule;
import org.jspecify.annotations.Nullable;

@ValidationRule(value = "!(has(self.value) && has(self.valueFrom))", message = "give value or valueFrom, not both")
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record EnvironmentVariable(
        @Required @Pattern(EnvironmentVariable.NAME_FORM) @JsonPropertyDescription("The variable's name.")
        String name,

        @JsonPropertyDescription("Its text. $(NAME) stands for a variable defined earlier, and $$ for $.") @Nullable
        String value,

        @JsonPropertyDescription("Where to read its text.") @Nullable
        ValueFrom valueFrom) {
    static final String NAME_FORM = "^[!-<>-~]+$";

    @ValidationRule(
            value = "has(self.secretKeyRef) != has(self.configMapKeyRef)",
            message = "give exactly one of secretKeyRef and configMapKeyRef")
    @JsonInclude(JsonInclude.Include.NON_EMPTY)
    public record ValueFrom(
            @JsonPropertyDescription("A key of a Secret.") @Nullable
            KeyReference secretKeyRef,

            @JsonPropertyDescription("A key of a ConfigMap.") @Nullable
            KeyReference configMapKeyRef) {}
}
