package dev.loam.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.ValidationRule;
import org.jspecify.annotations.Nullable;

@ValidationRule(
        value = "has(self.secretRef) != has(self.configMapRef)",
        message = "give exactly one of secretRef and configMapRef")
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record EnvironmentFrom(
        @JsonPropertyDescription("A Secret with a variable in each key.") @Nullable
        InputReference secretRef,

        @JsonPropertyDescription("A ConfigMap with a variable in each key.") @Nullable
        InputReference configMapRef,

        @Pattern(EnvironmentVariable.NAME_FORM) @JsonPropertyDescription("Text to put before each name.") @Nullable
        String prefix) {}
