package dev.loam.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;

@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record Condition(
        @Required @JsonPropertyDescription("Ready, Reconciling, Stalled or Drifted.")
        String type,

        @Required @JsonPropertyDescription("True, False or Unknown.")
        String status,

        @Required @JsonPropertyDescription("The cause, as one word that programs can match.")
        String reason,

        @JsonPropertyDescription("The cause for a person, with the place and what to do.")
        String message,

        @JsonPropertyDescription("The generation of the Stack that this describes.")
        long observedGeneration,

        @Required @JsonPropertyDescription("When the status last changed.")
        String lastTransitionTime) {
    public static final String READY = "Ready";
    public static final String RECONCILING = "Reconciling";
    public static final String STALLED = "Stalled";
    public static final String DRIFTED = "Drifted";

    public static final String TRUE = "True";
    public static final String FALSE = "False";
    public static final String UNKNOWN = "Unknown";

    public Condition {
        message = Absent.or(message, "");
    }

    public boolean holds() {
        return status.equals(TRUE);
    }
}
