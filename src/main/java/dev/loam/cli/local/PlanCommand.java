package dev.loam.cli.local;

import dev.loam.cli.Terminal;
import dev.loam.engine.plan.Plan;
import dev.loam.engine.plan.PlanOptions;
import dev.loam.engine.render.PlanJson;
import dev.loam.engine.render.PlanText;
import dev.loam.engine.state.LocalState;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "plan", header = "Show what an apply in this folder would change.")
public final class PlanCommand implements Callable<Integer> {
    @Mixin
    FolderOptions folder = new FolderOptions();

    @Mixin
    PlanningOptions planning = new PlanningOptions();

    @Mixin
    ModeOptions mode = new ModeOptions();

    @Option(
            names = "--json",
            description = "Print what 'tofu show -json' prints for a plan, sensitive values included.")
    boolean json;

    @Option(
            names = "--detailed-exitcode",
            description = "Exit 2 if there are changes, 0 if there are none, and 1 on an error.")
    boolean detailedExitCode;

    @Override
    public Integer call() throws IOException {
        PlanOptions options = mode.over(planning);
        try (LocalRun run = new LocalRun(folder);
                LocalState state = run.lock(planning, "plan")) {
            Plan plan = run.plan(state, options);
            if (json) {
                PlanJson.writeWhole(plan, run.graph(), Terminal.OUT);
                Terminal.OUT.println();
            } else {
                Terminal.print(PlanText.render(plan, Terminal.hasColour()));
            }
            return detailedExitCode && plan.hasChanges() ? 2 : 0;
        }
    }
}
