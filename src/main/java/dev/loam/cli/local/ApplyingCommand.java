package dev.loam.cli.local;

import dev.loam.cli.Terminal;
import dev.loam.engine.apply.ApplyResult;
import dev.loam.engine.plan.Plan;
import dev.loam.engine.plan.PlanOptions;
import dev.loam.engine.render.PlanText;
import dev.loam.engine.state.LocalState;
import java.util.concurrent.Callable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Plans, shows the plan, asks, and applies. */
public abstract class ApplyingCommand implements Callable<Integer> {
    @Mixin
    FolderOptions folder = new FolderOptions();

    @Mixin
    PlanningOptions planning = new PlanningOptions();

    @Option(names = "--auto-approve", description = "Do not ask before making changes.")
    boolean autoApprove;

    abstract PlanOptions options();

    @Override
    public final Integer call() {
        PlanOptions options = options();
        boolean destroys = options.mode() == PlanOptions.Mode.DESTROY;
        try (LocalRun run = new LocalRun(folder);
                LocalState state = run.lock(planning, "apply")) {
            Plan plan = run.plan(state, options);
            Terminal.print(PlanText.render(plan, Terminal.hasColour()));
            if (plan.hasChanges() && !autoApprove) {
                run.confirm(destroys ? "Destroy these objects?" : "Make these changes?");
            }
            Terminal.say("");
            try (ProgressLines progress = new ProgressLines()) {
                ApplyResult result = run.apply(plan, state, progress);
                if (!result.succeeded()) {
                    return 1;
                }
                Terminal.succeed((destroys ? "Destroy" : "Apply") + " complete: " + progress.totals() + ".");
                OutputLines.of(result.state().outputs()).forEach(Terminal::say);
                return 0;
            }
        }
    }
}
