package dev.loam.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.crd.generator.annotation.PreserveUnknownFields;
import io.fabric8.generator.annotation.Default;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record StackStatus(
        @Default("-1") @JsonPropertyDescription("The generation that the conditions describe.")
        long observedGeneration,

        @JsonPropertyDescription("Ready, Reconciling, Stalled and Drifted, as kstatus reads them.")
        List<Condition> conditions,

        @JsonPropertyDescription("The source revision that was last applied in full.") @Nullable
        String lastAppliedRevision,

        @JsonPropertyDescription("The source revision of the last run.") @Nullable
        String lastAttemptedRevision,

        @JsonPropertyDescription("The value of reconcile.fluxcd.io/requestedAt, copied when its run has ended.")
        @Nullable
        String lastHandledReconcileAt,

        @JsonPropertyDescription("The values of the other one-time annotations that have been handled, by annotation.")
        Map<String, String> handled,

        @JsonPropertyDescription("When the last run ended.") @Nullable
        String lastCheckTime,

        @JsonPropertyDescription(
                "A digest of the versions of the objects that the last run read. It tells a restarted operator what has changed.")
        @Nullable
        String observedInputs,

        @JsonPropertyDescription("The plan that is held.") @Nullable
        PlanSummary plan,

        @JsonPropertyDescription("How far the apply has come, while one runs.") @Nullable
        Progress progress,

        @JsonPropertyDescription("The stored state.") @Nullable
        StateSummary state,

        @JsonPropertyDescription("The providers in use.") List<ProviderVersion> providers,

        @PreserveUnknownFields
        @JsonPropertyDescription(
                "The root module's outputs, without those that are sensitive, large, or derived from a Secret.")
        @Nullable
        ObjectNode outputs,

        @JsonPropertyDescription("The last 10 applies and failures, newest first.")
        List<HistoryEntry> history) {
    public static final StackStatus NONE = new StackStatus(
            -1, List.of(), null, null, null, Map.of(), null, null, null, null, null, List.of(), null, List.of());

    public StackStatus {
        conditions = Absent.orEmpty(conditions);
        handled = Absent.orEmpty(handled);
        providers = Absent.orEmpty(providers);
        history = Absent.orEmpty(history);
    }

    public Optional<Condition> condition(String type) {
        return conditions.stream()
                .filter(condition -> condition.type().equals(type))
                .findFirst();
    }

    /** Whether the condition is there and true. */
    public boolean holds(String type) {
        return condition(type).filter(Condition::holds).isPresent();
    }

    @JsonInclude(JsonInclude.Include.NON_EMPTY)
    public record PlanSummary(
            @JsonPropertyDescription("What to put in spec.approvedPlan or the loam.dev/approve annotation.")
            String id,

            @JsonPropertyDescription("How many objects it creates.")
            int add,

            @JsonPropertyDescription("How many it updates in place.")
            int change,

            @JsonPropertyDescription("How many it deletes.") int destroy,

            @JsonPropertyDescription("The first 50 changes. The command loam diff shows all, with their values.")
            List<Change> changes,

            @JsonPropertyDescription("Why it may need a person: the first 50 risks.")
            List<Risk> risks) {
        public PlanSummary {
            changes = Absent.orEmpty(changes);
            risks = Absent.orEmpty(risks);
        }

        public String counts() {
            return "%d to add, %d to change, %d to destroy".formatted(add, change, destroy);
        }
    }

    public record Change(
            @JsonPropertyDescription("The resource instance or output.")
            String address,

            @JsonPropertyDescription("create, update, replace, delete, forget, read, import or move.")
            String action) {}

    @JsonInclude(JsonInclude.Include.NON_EMPTY)
    public record Risk(
            @JsonPropertyDescription(
                    "Destructive, DeletesEverything, NameTaken, UnresolvedCreate, PointsElsewhere or NotConverging.")
            String type,

            @JsonPropertyDescription("Whether the Auto policy waits for approval too.")
            boolean hard,

            @JsonPropertyDescription("The resource or provider instance that it concerns.") @Nullable
            String address,

            @JsonPropertyDescription("What may go wrong, and what to do.")
            String message) {}

    @JsonInclude(JsonInclude.Include.NON_EMPTY)
    public record Progress(
            @JsonPropertyDescription("How many steps have ended.")
            int done,

            @JsonPropertyDescription("How many steps the plan has. A replace is two.")
            int total,

            @JsonPropertyDescription("The addresses of the first 10 that are running.")
            List<String> running) {
        public Progress {
            running = Absent.orEmpty(running);
        }
    }

    @JsonInclude(JsonInclude.Include.NON_EMPTY)
    public record StateSummary(
            @JsonPropertyDescription("The Secret or ConfigMap that holds it.")
            String name,

            @JsonPropertyDescription("The workspace in that name.")
            String workspace,

            @JsonPropertyDescription("The suffix in that name.")
            String suffix,

            @JsonPropertyDescription("Its identity, fixed when it was first written.") @Nullable
            String lineage,

            @JsonPropertyDescription("Its version, which rises with each write.")
            long serial,

            @JsonPropertyDescription("How many managed objects it has.")
            int resources) {}

    public record ProviderVersion(
            @JsonPropertyDescription("The provider's address.")
            String source,

            @JsonPropertyDescription("The version chosen.") String version) {}

    @JsonInclude(JsonInclude.Include.NON_EMPTY)
    public record HistoryEntry(
            @JsonPropertyDescription("When the run ended.") String time,

            @JsonPropertyDescription("The source revision.") @Nullable
            String revision,

            @JsonPropertyDescription("Applied, or the reason of the failure.")
            String result,

            @JsonPropertyDescription("What was done, or what went wrong.")
            String message) {}
}
