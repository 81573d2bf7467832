package dev.loam.engine.plan;

import dev.loam.engine.address.ProviderInstance;
import dev.loam.engine.address.ResourceInstance;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.eval.CheckResult;
import dev.loam.engine.state.Snapshot;
import dev.loam.engine.state.State;
import dev.loam.engine.value.Value;
import java.util.List;
import java.util.Map;

/**
 * @param stored the snapshot that it was planned from
 * @param refreshed that state after moves, imports and reads; an apply starts from it
 * @param changes sorted by address, no-ops included
 * @param outputs of the root module, sorted by name, no-ops included
 * @param drift how reading changed the stored objects: an update, or a delete for one that is gone; in a refresh-only plan, a no-op for one that only moved
 * @param deferred why each part was put off to a later round; empty if the plan is complete
 * @param providerConfigurations what each provider instance was configured with, marks included
 * @param variables the root module's, marks included
 */
public record Plan(
        PlanOptions options,
        Snapshot stored,
        State refreshed,
        List<ResourceChange> changes,
        List<OutputChange> outputs,
        List<CheckResult> checks,
        List<ResourceChange> drift,
        List<Diagnostic> deferred,
        Map<ResourceInstance, NameCheck> nameChecks,
        Map<ProviderInstance, Value> providerConfigurations,
        Map<String, Value> variables,
        List<Diagnostic> warnings) {
    /** What {@code --detailed-exitcode} reports. Without any, an apply may still have state to write. */
    public boolean hasChanges() {
        if (options.mode() == PlanOptions.Mode.REFRESH_ONLY && !drift.isEmpty()) {
            return true;
        }
        return changes.stream().anyMatch(ResourceChange::isVisible)
                || outputs.stream().anyMatch(output -> output.action() != Action.NO_OP);
    }

    /** Whether applying would store anything new, such as a provider address, a dependency or a refreshed value. */
    public boolean changesState() {
        return hasChanges() || !refreshed.objects().equals(stored.state().objects());
    }
}
