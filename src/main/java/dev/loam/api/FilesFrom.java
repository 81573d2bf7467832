package dev.loam.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import org.jspecify.annotations.Nullable;

@ValidationRule(
        value = "has(self.secretRef) != has(self.configMapRef)",
        message = "give exactly one of secretRef and configMapRef")
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record FilesFrom(
        @JsonPropertyDescription("A Secret with a file in each key.") @Nullable
        InputReference secretRef,

        @JsonPropertyDescription("A ConfigMap with a file in each key.") @Nullable
        InputReference configMapRef,

        @Size(max = 1024)
        @ValidationRule(value = Reference.PATH_RULE, message = Reference.PATH_MESSAGE)
        @JsonPropertyDescription("The folder for the files, from the root module. By default the root module itself.")
        @Nullable
        String path) {}
