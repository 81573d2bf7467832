package dev.loam.cli.local;

import dev.loam.cli.Interruption;
import dev.loam.cli.Terminal;
import dev.loam.cli.UserEnvironment;
import dev.loam.engine.analysis.BlockGraph;
import dev.loam.engine.apply.ApplyListener;
import dev.loam.engine.apply.ApplyResult;
import dev.loam.engine.diagnostic.Cancellation;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.Diagnostics;
import dev.loam.engine.files.Folder;
import dev.loam.engine.install.TofuInit;
import dev.loam.engine.plan.Plan;
import dev.loam.engine.plan.PlanOptions;
import dev.loam.engine.plugin.CurrentObjects;
import dev.loam.engine.process.ChildContext;
import dev.loam.engine.process.Launcher;
import dev.loam.engine.run.Engine;
import dev.loam.engine.run.Run;
import dev.loam.engine.run.RunInputs;
import dev.loam.engine.state.LocalState;
import dev.loam.engine.state.Snapshot;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The engine at work on a folder, with the user's own rights and environment. */
final class LocalRun implements AutoCloseable {
    private final Cancellation cancellation = Interruption.cancellation();
    private final Set<Diagnostic> reported = new HashSet<>();
    private final StateLocation location;
    private final Engine engine;
    private final CurrentObjects current;
    private final Run run;

    LocalRun(FolderOptions options) {
        Path directory = options.directory();
        Map<String, String> environment = UserEnvironment.all();
        location = new StateLocation(directory);
        ChosenVersions versions = new ChosenVersions(location.tofuData());
        if (options.upgrade) {
            new TofuInit(directory).forgetModules();
        }
        RunInputs inputs = new RunInputs(
                directory.toString(),
                Folder.unconfined(directory),
                new ChildContext(directory, environment, List.of(), List.of()),
                location.workspace(),
                FolderOptions.variablesIn(environment),
                options.variables(),
                RegistryTokens.find(environment),
                options.upgrade ? Map.of() : versions.read(),
                LocalRun::refuseClusterState,
                options.engine.parallelism(),
                _ -> {},
                cancellation);
        engine = new Engine(new Engine.Settings(
                options.engine.dataDirectory().resolve("cache"),
                options.engine.limits(),
                options.engine.providerMirror(),
                Launcher.direct(),
                false,
                _ -> true,
                true));
        engine.plugins().prepare();
        current = new CurrentObjects(location.tofuData().resolve("loam-current-objects"));
        engine.plugins().recall(current);
        try {
            run = engine.open(inputs);
        } catch (RuntimeException failure) {
            engine.close();
            throw failure;
        }
        versions.keep(run.pins());
        report(run.warnings());
    }

    LocalState lock(PlanningOptions planning, String operation) {
        return LocalState.lock(location.file(run, Optional.ofNullable(planning.state)), operation);
    }

    Plan plan(LocalState state, PlanOptions options) {
        Diagnostics warnings = new Diagnostics();
        Snapshot stored = state.read(warnings);
        report(warnings.toList());
        try {
            Plan plan = run.plan(stored, options);
            report(plan.warnings());
            return plan;
        } finally {
            report(run.warnings());
        }
    }

    void confirm(String question) {
        Interruption.abandonable(cancellation, () -> Terminal.confirm(question, "--auto-approve"));
    }

    ApplyResult apply(Plan plan, LocalState state, ApplyListener listener) {
        ApplyResult result = run.apply(plan, state.recorder(plan.stored()), listener);
        report(result.diagnostics());
        return result;
    }

    BlockGraph graph() {
        return run.graph();
    }

    @Override
    public void close() {
        try (engine;
                current) {
            run.close();
        }
    }

    private void report(List<Diagnostic> diagnostics) {
        Terminal.report(diagnostics.stream().filter(reported::add).toList());
    }

    private static Optional<Snapshot> refuseClusterState(Optional<String> namespace, String workspace, String suffix) {
        throw Diagnostic.error(
                        "A state in a cluster cannot be read here",
                        "The local commands use no cluster. Save the state \"" + suffix
                                + "\" with 'loam state pull', and read that file with backend = \"local\".")
                .exception();
    }
}
