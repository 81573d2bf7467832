package dev.loam.cli.cluster;

import dev.loam.api.Stack;
import dev.loam.api.StackStatus;
import dev.loam.cli.Terminal;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.DiagnosticException;
import dev.loam.engine.diagnostic.DiagnosticText;
import dev.loam.kube.HeldPlan;
import java.util.regex.Pattern;

/** Shows a stored plan. It comes from the cluster without colour, and is trusted no more than any other text. */
final class HeldPlanText {
    private static final Pattern ACTION = Pattern.compile("^ *(-/\\+|\\+/-|<=|[-+~])(?= )");

    private HeldPlanText() {}

    static void show(HeldPlan plan, StackStatus.PlanSummary summary) {
        plan.text()
                .lines()
                .map(DiagnosticText::harmless)
                .forEach(line -> Terminal.print((Terminal.hasColour() ? coloured(line) : line) + "\n"));
        Terminal.say("");
        Terminal.say(headline(summary));
        for (StackStatus.Risk risk : summary.risks()) {
            Terminal.say("  " + risk.type() + ": " + risk.message());
        }
    }

    static String headline(StackStatus.PlanSummary plan) {
        return "Plan " + plan.id() + " is held: " + plan.counts() + ".";
    }

    static DiagnosticException none(Stack stack) {
        return Diagnostic.error(
                        "No plan is held",
                        stack.status().plan() == null
                                ? RunWatch.describe(stack.status())
                                : "The plan that the status names has just been replaced or removed. Run: "
                                        + RunRequest.commandOn(stack, "reconcile"))
                .exception();
    }

    private static String coloured(String line) {
        return ACTION.matcher(line).replaceFirst(action -> switch (action.group(1)) {
            case "+" -> "\033[32m$0\033[0m";
            case "~" -> "\033[33m$0\033[0m";
            case "<=" -> "\033[36m$0\033[0m";
            default -> "\033[31m$0\033[0m";
        });
    }
}
