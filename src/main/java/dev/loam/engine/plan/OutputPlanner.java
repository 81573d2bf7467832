package dev.loam.engine.plan;

import dev.loam.engine.state.StoredOutput;
import dev.loam.engine.value.Equality;
import dev.loam.engine.value.Mark;
import dev.loam.engine.value.Text;
import dev.loam.engine.value.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Compares the root outputs that a walk evaluated with the stored ones. */
final class OutputPlanner {
    private OutputPlanner() {}

    static List<OutputChange> plan(Draft draft) {
        Map<String, StoredOutput> stored = draft.moves.state().outputs();
        Map<String, Value> evaluated =
                draft.options.mode() == PlanOptions.Mode.DESTROY ? Map.of() : draft.evaluation.outputs();
        Set<String> names = new TreeSet<>(Text.ORDER);
        names.addAll(stored.keySet());
        names.addAll(evaluated.keySet());
        List<OutputChange> changes = new ArrayList<>();
        for (String name : names) {
            Optional<StoredOutput> old = Optional.ofNullable(stored.get(name));
            Value before = old.map(
                            output -> output.sensitive() ? output.value().marked(Mark.SENSITIVE) : output.value())
                    .orElse(Value.NULL);
            Value after = evaluated.get(name);
            if (after != null) {
                changes.add(new OutputChange(
                        name,
                        action(old, after),
                        after.deepMarks().contains(Mark.SECRET) ? before.marked(Mark.SECRET) : before,
                        after));
            } else if (draft.selection.removesOutput(name)) {
                changes.add(new OutputChange(name, Action.DELETE, before, Value.NULL));
            }
        }
        return changes;
    }

    private static Action action(Optional<StoredOutput> stored, Value after) {
        if (stored.isEmpty()) {
            return after.isNull() ? Action.NO_OP : Action.CREATE;
        }
        boolean same = Equality.certainlyEqual(stored.get().value(), after)
                && stored.get().sensitive() == after.marks().contains(Mark.SENSITIVE);
        return same ? Action.NO_OP : Action.UPDATE;
    }
}
