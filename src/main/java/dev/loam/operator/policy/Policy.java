package dev.loam.operator.policy;

import dev.loam.api.Annotations;
import dev.loam.api.Reasons;
import dev.loam.api.Stack;
import dev.loam.api.StackSpec;
import dev.loam.api.StackSpec.ApplyPolicy;
import dev.loam.api.StackStatus.PlanSummary;
import dev.loam.api.StackStatus.Risk;
import dev.loam.operator.report.Outcome;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Decides whether a plan is applied or held. */
public record Policy(Stack stack) {
    /** How a plan stands to drift. */
    public enum Cause {
        NEW_INPUTS,
        /** Its inputs are those that were last applied in full. */
        DRIFT,
        /** It has new inputs, and would undo drift on the way. */
        NEW_INPUTS_AND_DRIFT
    }

    public boolean approves(PlanSummary plan) {
        return stack.getSpec().applyPolicy() != ApplyPolicy.PLAN_ONLY
                && approvals().contains(plan.id());
    }

    public boolean reportsDrift() {
        return stack.getSpec().driftPolicy() == StackSpec.DriftPolicy.REPORT;
    }

    /**
     * Empty if the plan may be applied.
     *
     * @param usedApproval the id that was applied last, which is no news to anyone
     */
    public Optional<Outcome.Held> hold(PlanSummary plan, Cause cause, String usedApproval) {
        if (approves(plan)) {
            return Optional.empty();
        }
        boolean planOnly = stack.getSpec().applyPolicy() == ApplyPolicy.PLAN_ONLY;
        boolean repeats = plan.risks().stream().anyMatch(risk -> risk.type().equals(Reasons.NOT_CONVERGING));
        String reason = planOnly ? Reasons.PLAN_ONLY : repeats ? Reasons.NOT_CONVERGING : Reasons.APPROVAL_REQUIRED;
        Outcome.Drift drift = switch (cause) {
            case NEW_INPUTS -> Outcome.Drift.NONE;
            case NEW_INPUTS_AND_DRIFT -> Outcome.Drift.WITH_NEW_INPUTS;
            case DRIFT -> reportsDrift() && !repeats ? Outcome.Drift.REPORTED : Outcome.Drift.BLOCKING;
        };
        return objection(plan, cause)
                .map(why -> new Outcome.Held(
                        reason,
                        "Plan %s (%s) is held. %s%s"
                                .formatted(
                                        plan.id(),
                                        plan.counts(),
                                        why,
                                        planOnly ? "" : howToApprove(plan, usedApproval)),
                        plan,
                        drift));
    }

    private Optional<String> objection(PlanSummary plan, Cause cause) {
        ApplyPolicy policy = stack.getSpec().applyPolicy();
        if (policy == ApplyPolicy.PLAN_ONLY) {
            return Optional.of("The apply policy is PlanOnly.");
        }
        List<Risk> risks = plan.risks().stream()
                .filter(risk -> risk.hard() || policy != ApplyPolicy.AUTO)
                .toList();
        if (!risks.isEmpty()) {
            return Optional.of(risks.getFirst().message()
                    + (risks.size() > 1 ? " See status.plan.risks for " + (risks.size() - 1) + " more." : ""));
        }
        if (reportsDrift() && cause != Cause.NEW_INPUTS) {
            return Optional.of("It would undo drift, and the drift policy is Report.");
        }
        return policy == ApplyPolicy.MANUAL ? Optional.of("The apply policy is Manual.") : Optional.empty();
    }

    private String howToApprove(PlanSummary plan, String usedApproval) {
        String stale = approvals().stream().anyMatch(id -> !id.equals(usedApproval))
                ? " The approval on the Stack is for another plan."
                : "";
        return "%s To apply it, set spec.approvedPlan to %s, or run: loam approve -n %s %s"
                .formatted(stale, plan.id(), stack.namespace(), stack.name());
    }

    private List<String> approvals() {
        return Stream.concat(
                        Stream.ofNullable(stack.getSpec().approvedPlan()),
                        stack.annotation(Annotations.APPROVE).stream())
                .map(String::strip)
                .filter(id -> !id.isEmpty())
                .toList();
    }
}
