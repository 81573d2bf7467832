package dev.loam.cli.cluster;

import dev.loam.api.Stack;
import dev.loam.api.StackStatus;
import dev.loam.cli.Terminal;
import dev.loam.kube.HeldPlan;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.Objects;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "diff", header = "Show the plan that a Stack holds, without its sensitive values.")
public final class DiffCommand extends StackCommand {
    @Option(
            names = "--json",
            description = "Print it as 'tofu show -json' would, for policy tools. It is an error if none is held.")
    boolean json;

    @Option(names = "--detailed-exitcode", description = "Exit 2 if a plan is held.")
    boolean detailedExitCode;

    @Override
    protected int run(KubernetesClient client, Stack stack) {
        StackStatus.PlanSummary summary = stack.status().plan();
        if (summary == null && !json) {
            Terminal.say("No plan is held. " + RunWatch.describe(stack.status()));
            return 0;
        }
        HeldPlan plan = HeldPlan.read(client, stack).orElseThrow(() -> HeldPlanText.none(stack));
        if (json) {
            Terminal.print(plan.json() + "\n");
        } else {
            HeldPlanText.show(plan, Objects.requireNonNull(summary));
        }
        return detailedExitCode ? 2 : 0;
    }
}
