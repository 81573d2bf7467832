package dev.loam.cli.local;

import dev.loam.engine.plan.PlanOptions;
import java.util.List;
import picocli.CommandLine.Command;

@Command(name = "destroy", header = "Delete the infrastructure that this folder's state holds.")
public final class DestroyCommand extends ApplyingCommand {
    @Override
    PlanOptions options() {
        return planning.of(PlanOptions.Mode.DESTROY, List.of());
    }
}
