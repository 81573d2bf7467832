package dev.loam.cli.cluster;

import dev.loam.api.Annotations;
import dev.loam.api.Stack;
import dev.loam.api.StackSpec;
import dev.loam.cli.ClusterOptions;
import dev.loam.cli.Terminal;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.kube.HeldPlan;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "approve",
        header = "Show a Stack's held plan, ask, and have exactly that plan applied.",
        footer = WaitOptions.EXIT_CODES)
public final class ApproveCommand extends StackCommand {
    @Mixin
    WaitOptions waiting = new WaitOptions();

    @Option(
            names = "--plan",
            paramLabel = "ID",
            description = "Approve the plan with this id without asking, and fail if another is held.")
    @Nullable
    String expected;

    @Option(names = "--auto-approve", description = "Approve whichever plan is held, without asking.")
    boolean autoApprove;

    @Override
    protected int run(KubernetesClient client, Stack stack) {
        HeldPlan plan = HeldPlan.read(client, stack).orElseThrow(() -> HeldPlanText.none(stack));
        if (expected != null && !expected.equals(plan.id())) {
            throw Diagnostic.error(
                            "Another plan is held",
                            "It is %s, not %s. Nothing was approved.".formatted(plan.id(), expected))
                    .exception();
        }
        if (stack.getSpec().applyPolicy() == StackSpec.ApplyPolicy.PLAN_ONLY) {
            throw Diagnostic.error(
                            "The Stack only plans", "With applyPolicy PlanOnly, no plan is applied, approved or not.")
                    .exception();
        }
        new RunRequest(client, stack).requireActive();
        HeldPlanText.show(plan, Objects.requireNonNull(stack.status().plan()));
        if (expected == null && !autoApprove) {
            Terminal.confirm("Apply plan " + plan.id() + "?", "--plan " + plan.id());
        }
        // The question may have been open for long, and the run is told from earlier ones by what was there before it.
        Stack now = ClusterOptions.stack(client, stack.name());
        return new RunRequest(client, now)
                .annotate(Annotations.APPROVE, plan.id())
                .follow(waiting);
    }
}
