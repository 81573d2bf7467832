package dev.loam.operator.policy;

import dev.loam.api.StackStatus.Change;
import dev.loam.api.StackStatus.PlanSummary;
import dev.loam.api.StackStatus.Risk;
import dev.loam.engine.plan.Action;
import dev.loam.engine.plan.Plan;
import dev.loam.engine.plan.ResourceChange;
import dev.loam.engine.value.Value;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A plan's id, and the plan in brief. */
public final class PlanSummaries {
    private PlanSummaries() {}

    /** @param context already holds the inputs, and whatever else must not change under an approval */
    public static PlanSummary of(Plan plan, List<Risk> risks, Digest context) {
        List<ResourceChange> visible =
                plan.changes().stream().filter(ResourceChange::isVisible).toList();
        Stream<Change> outputs = plan.outputs().stream()
                .filter(output -> output.action() != Action.NO_OP)
                .map(output -> new Change("output." + output.name(), word(output.action())));
        return new PlanSummary(
                id(plan, visible, risks, context),
                count(visible, Action::creates),
                count(visible, action -> action == Action.UPDATE),
                count(visible, Action::deletes),
                Stream.concat(
                                visible.stream()
                                        .map(change ->
                                                new Change(change.address().toString(), word(change))),
                                outputs)
                        .toList(),
                risks);
    }

    /** Attributes that a change leaves alone do not count: some move at every read, and no approval would ever match. */
    private static String id(Plan plan, List<ResourceChange> visible, List<Risk> risks, Digest digest) {
        digest.add(List.of(
                plan.options().mode(), plan.stored().lineage(), plan.stored().serial()));
        for (ResourceChange change : visible) {
            digest.add(List.of(
                    change.address(), change.action(), change.provider(), change.movedFrom(), change.importId()));
            if (change.action() == Action.UPDATE) {
                Difference.of(change).stream()
                        .filter(difference -> !difference.isNullAgainstEmpty())
                        .forEach(difference -> digest.add(difference.path())
                                .add(difference.after().isKnown() ? difference.before() : Value.NULL)
                                .add(difference.after()));
            } else if (change.action() != Action.NO_OP) {
                digest.add(change.after());
            }
        }
        plan.outputs().stream()
                .filter(output -> output.action() != Action.NO_OP)
                .forEach(output -> digest.add(output.name()).add(output.after()));
        risks.forEach(risk -> digest.add(risk.type()).add(String.valueOf(risk.address())));
        return digest.finish();
    }

    private static int count(List<ResourceChange> changes, Predicate<Action> counted) {
        return (int)
                changes.stream().map(ResourceChange::action).filter(counted).count();
    }

    private static String word(ResourceChange change) {
        return change.action() != Action.NO_OP
                ? word(change.action())
                : change.importId().isPresent() ? "import" : "move";
    }

    private static String word(Action action) {
        return action.replaces() ? "replace" : action.name().toLowerCase(Locale.ROOT);
    }
}
