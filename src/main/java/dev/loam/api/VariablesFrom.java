package dev.loam.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.ValidationRule;
import java.util.List;
import org.jspecify.annotations.Nullable;

@ValidationRule(
        value = "[has(self.secretRef), has(self.configMapRef), has(self.stackRef)].exists_one(given, given)",
        message = "give exactly one of secretRef, configMapRef and stackRef")
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record VariablesFrom(
        @JsonPropertyDescription("A Secret with a variable in each key. Loam never shows these values.") @Nullable
        InputReference secretRef,

        @JsonPropertyDescription("A ConfigMap with a variable in each key.") @Nullable
        InputReference configMapRef,

        @JsonPropertyDescription("Another Stack, whose outputs become variables. Implies dependsOn.") @Nullable
        Reference stackRef,

        @JsonPropertyDescription("The keys to take. By default every key for which a variable is declared.")
        List<Item> items) {
    public VariablesFrom {
        items = Absent.orEmpty(items);
    }

    @JsonInclude(JsonInclude.Include.NON_EMPTY)
    public record Item(
            @Required @JsonPropertyDescription("The key or output to read.")
            String key,

            @JsonPropertyDescription("The variable to set. By default the one named as the key.") @Nullable
            String as) {
        public String variable() {
            return Absent.or(as, key);
        }
    }
}
