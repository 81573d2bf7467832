package dev.loam.oracle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.engine.address.ProviderInstance;
import dev.loam.engine.apply.ApplyListener;
import dev.loam.engine.apply.ApplyResult;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.Diagnostics;
import dev.loam.engine.plan.Plan;
import dev.loam.engine.plan.PlanOptions;
import dev.loam.engine.plan.ResourceChange;
import dev.loam.engine.run.Run;
import dev.loam.engine.state.LocalState;
import dev.loam.engine.state.Snapshot;
import dev.loam.engine.state.State;
import dev.loam.engine.value.Value;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One folder, planned and applied by the engine with the operator's options, over a state that stays in the folder. */
public final class Workbench {
    private final Path folder;
    private final Map<ProviderInstance, Value> remembered = new HashMap<>();

    public Workbench(Path folder) {
        this.folder = folder;
    }

    public Workbench write(String configuration) throws IOException {
        Files.writeString(folder.resolve("main.tf"), configuration);
        return this;
    }

    public Workbench forgetProviders() {
        remembered.clear();
        return this;
    }

    /** Plans one round and applies it, which must succeed. */
    public Plan round(PlanOptions.Mode mode) {
        try (Run run = LocalEngine.open(folder);
                LocalState state = LocalState.lock(folder.resolve("terraform.tfstate"), "apply")) {
            Snapshot stored = state.read(new Diagnostics());
            Plan plan = run.plan(
                    stored,
                    new PlanOptions(
                            mode, List.of(), List.of(), List.of(), true, false, Map.copyOf(remembered), Instant.now()));
            assertThat(plan.providerConfigurations().values()).allMatch(Value::isWhollyKnown);
            ApplyResult result = run.apply(plan, state.recorder(stored), new ApplyListener() {});
            assertThat(result.diagnostics()).noneMatch(Diagnostic::isError);
            remembered.putAll(result.providerConfigurations());
            return plan;
        }
    }

    public Plan round() {
        return round(PlanOptions.Mode.NORMAL);
    }

    public State state() {
        try (LocalState state = LocalState.lock(folder.resolve("terraform.tfstate"), "read")) {
            return state.read(new Diagnostics()).state();
        }
    }

    /** Such as {@code CREATE a.b}. */
    public static List<String> actions(Plan plan) {
        return plan.changes().stream()
                .filter(ResourceChange::isVisible)
                .map(change -> change.action() + " " + change.instance()
                        + (change.address().deposed().isPresent() ? " (deposed)" : ""))
                .toList();
    }
}
