package dev.loam.engine.run;

import dev.loam.engine.address.ResourceBlock;
import dev.loam.engine.analysis.BlockGraph;
import dev.loam.engine.apply.Applier;
import dev.loam.engine.apply.ApplyListener;
import dev.loam.engine.apply.ApplyResult;
import dev.loam.engine.cache.Once;
import dev.loam.engine.config.Backend;
import dev.loam.engine.config.ConfigLoader;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.Diagnostics;
import dev.loam.engine.diagnostic.SourceRange;
import dev.loam.engine.eval.RunContext;
import dev.loam.engine.install.Installation;
import dev.loam.engine.plan.Plan;
import dev.loam.engine.plan.PlanOptions;
import dev.loam.engine.plan.Planner;
import dev.loam.engine.plan.Schedule;
import dev.loam.engine.provider.ProviderPackage;
import dev.loam.engine.state.Snapshot;
import dev.loam.engine.state.StateRecorder;
import dev.loam.engine.value.Value;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** One valid configuration with its providers. It may plan and apply many times. Closing it ends every process that it started. */
public final class Run implements AutoCloseable {
    private final RunContext context;
    private final Optional<Backend> backend;
    private final RunProviders providers;
    private final Installation installation;
    private final List<Diagnostic> warnings;
    private final Diagnostics variableWarnings = new Diagnostics();
    private final Once<Map<String, Value>> variables;
    private final Map<Plan, Schedule> schedules = Collections.synchronizedMap(new IdentityHashMap<>());

    Run(
            RunContext context,
            ConfigLoader.Loaded loaded,
            RunProviders providers,
            Installation installation,
            List<Diagnostic> warnings) {
        this.context = context;
        // Not the graph's: that is shared by all runs of this text, and a backend's arguments are evaluated.
        this.backend = loaded.tree().root().backend();
        this.providers = providers;
        this.installation = installation;
        this.warnings = warnings;
        this.variables = new Once<>(() -> loaded.variables().resolve(variableWarnings));
    }

    /** What loading and validating had to say, and reading the variables once that has been done. */
    public List<Diagnostic> warnings() {
        return Stream.concat(warnings.stream(), variableWarnings.toList().stream())
                .toList();
    }

    /** The root module's backend block: its type, and its arguments, unknown where they are not constant. */
    public Optional<Backend> backend() {
        return backend;
    }

    /** Where the root module asks for state encryption, if it does. */
    public Optional<SourceRange> encryption() {
        return context.graph().tree().root().encryption();
    }

    /** Of the text of all modules loaded. */
    public String sourceDigest() {
        return context.graph().tree().digest();
    }

    public List<ProviderPackage> providers() {
        return providers.packages();
    }

    public Map<String, String> pins() {
        return installation.pins();
    }

    public BlockGraph graph() {
        return context.graph();
    }

    /** Each resource block with the resource blocks that it depends on directly, for drawing. */
    public Map<ResourceBlock, Set<ResourceBlock>> resourceGraph() {
        return context.graph().dependencies().direct();
    }

    /** The root variables' values, marks included. Throws a {@link DiagnosticException} for one that is missing or does not fit. */
    public Map<String, Value> variables() {
        return variables.get();
    }

    /** The instance keys so far that came from a Secret. */
    public Set<String> secretKeys() {
        return Set.copyOf(context.secretKeys());
    }

    /** Refreshes and plans. Stores nothing. Throws a {@link DiagnosticException} with all errors, a cancellation among them. */
    public Plan plan(Snapshot stored, PlanOptions options) {
        Planner.Result result = Planner.plan(context, variables(), stored, options);
        schedules.put(result.plan(), result.schedule());
        return result.plan();
    }

    /** Applies a plan that this run made. Failures are in the result, and all that was done is recorded. */
    public ApplyResult apply(Plan plan, StateRecorder recorder, ApplyListener listener) {
        Schedule schedule =
                Objects.requireNonNull(schedules.remove(plan), "A plan is applied once, by the run that made it");
        return Applier.apply(context, new Planner.Result(plan, schedule), recorder, listener);
    }

    @Override
    public void close() {
        providers.close();
    }
}
