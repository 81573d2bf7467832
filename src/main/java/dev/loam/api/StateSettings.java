package dev.loam.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import org.jspecify.annotations.Nullable;

@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record StateSettings(
        @Default("Secret")
        @JsonPropertyDescription(
                "What holds the state. A ConfigMap takes sensitive values only when encrypted. Changing this moves the state.")
        Kind kind,

        @Pattern(Reference.NAME_FORM)
        @Size(max = 253)
        @JsonPropertyDescription("The state is named tfstate-WORKSPACE-SUFFIX. By default the Stack's name.")
        @Nullable
        String suffix,

        @Default("default")
        @Pattern(Reference.NAME_FORM)
        @Size(max = 63)
        @JsonPropertyDescription("The workspace, which terraform.workspace gives too.")
        String workspace,

        @Default("5") @Min(0) @Max(50) @JsonPropertyDescription("How many earlier snapshots to keep, one per run.")
        Integer history,

        @JsonPropertyDescription(
                "If set, the Stack stalls unless a state of this lineage is there. Guards a rebuilt cluster.")
        @Nullable
        String lineage,

        @JsonPropertyDescription("Start from nothing although the configuration names another backend.")
        boolean ignoreBackend,

        @JsonPropertyDescription("Encrypts the state and all that is stored beside it.") @Nullable
        Encryption encryption) {
    public static final StateSettings DEFAULT = new StateSettings(Kind.SECRET, null, "default", 5, null, false, null);

    public StateSettings {
        kind = Absent.or(kind, Kind.SECRET);
        workspace = Absent.or(workspace, "default");
        history = Absent.or(history, 5);
    }

    public enum Kind {
        @JsonProperty("Secret")
        SECRET,
        @JsonProperty("ConfigMap")
        CONFIG_MAP
    }

    public record Encryption(
            @Required @JsonPropertyDescription("A Secret with the key passphrase, and the key previous while rotating.")
            Reference secretRef) {}
}
