package dev.loam.cli.local;

import dev.loam.engine.plan.PlanOptions;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "apply", header = "Make the infrastructure match the configuration in this folder.")
public final class ApplyCommand extends ApplyingCommand {
    @Mixin
    ModeOptions mode = new ModeOptions();

    @Override
    PlanOptions options() {
        return mode.over(planning);
    }
}
