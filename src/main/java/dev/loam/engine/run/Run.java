package dev.loam.engine.run;

import dev.loam.engine.address.ResourceBlock;
import dev.loam.engine.apply.ApplyListener;
import dev.loam.engine.apply.ApplyResult;
import dev.loam.engine.config.Backend;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.plan.Plan;
import dev.loam.engine.plan.PlanOptions;
import dev.loam.engine.provider.ProviderPackage;
import dev.loam.engine.state.Snapshot;
import dev.loam.engine.state.StateRecorder;
import dev.loam.engine.value.Value;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** One valid configuration with its providers. It may plan and apply many times. Closing it ends every process that it started. */
public final class Run implements AutoCloseable {
    /** What loading and validating had to say. */
    public List<Diagnostic> warnings() {
        throw new UnsupportedOperationException();
    }

    /** The root module's backend block: its type, and those of its arguments that are constant. */
    public Optional<Backend> backend() {
        throw new UnsupportedOperationException();
    }

    /** Of the text of all modules loaded. */
    public String sourceDigest() {
        throw new UnsupportedOperationException();
    }

    public List<ProviderPackage> providers() {
        throw new UnsupportedOperationException();
    }

    public Map<String, String> pins() {
        throw new UnsupportedOperationException();
    }

    /** Each resource block with the resource blocks that it depends on directly, for drawing. */
    public Map<ResourceBlock, Set<ResourceBlock>> resourceGraph() {
        throw new UnsupportedOperationException();
    }

    /** The root variables' values, marks included. Throws a {@link DiagnosticException} for one that is missing or does not fit. */
    public Map<String, Value> variables() {
        throw new UnsupportedOperationException();
    }

    /** Refreshes and plans. Stores nothing. Throws a {@link DiagnosticException} with all errors, a cancellation among them. */
    public Plan plan(Snapshot stored, PlanOptions options) {
        throw new UnsupportedOperationException();
    }

    /** Applies a plan that this run made. Failures are in the result, and all that was done is recorded. */
    public ApplyResult apply(Plan plan, StateRecorder recorder, ApplyListener listener) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void close() {}
}
