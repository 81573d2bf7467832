package dev.loam.engine.plan;

import dev.loam.engine.address.InstanceKey;
import dev.loam.engine.address.ObjectAddress;
import dev.loam.engine.address.ResourceInstance;
import dev.loam.engine.analysis.Addressing;
import dev.loam.engine.analysis.Reference;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.DiagnosticException;
import dev.loam.engine.eval.Instance;
import dev.loam.engine.hcl.Evaluator;
import dev.loam.engine.hcl.Expression;
import dev.loam.engine.hcl.Expression.Step;
import dev.loam.engine.value.Marks;
import dev.loam.engine.value.Value;
import java.util.List;
import java.util.function.Supplier;

/** {@code replace_triggered_by}. */
final class Triggers {
    private Triggers() {}

    static boolean fire(Draft draft, Instance instance) {
        return instance.resource().lifecycle().replaceTriggeredBy().stream()
                .anyMatch(trigger -> fires(
                        draft,
                        instance,
                        Addressing.resolve(trigger, key -> Evaluator.evaluate(key, instance.scope()))));
    }

    private static boolean fires(Draft draft, Instance instance, Expression.Traversal trigger) {
        Reference.ToResource named = (Reference.ToResource) Reference.of(trigger);
        List<Step> rest = trigger.steps().subList(named.steps(), trigger.steps().size());
        InstanceKey key = !rest.isEmpty() && rest.getFirst() instanceof Step.Key step
                ? InstanceKey.of(step.key()).orElse(InstanceKey.NONE)
                : InstanceKey.NONE;
        ResourceInstance watched = new ResourceInstance(instance.address().module(), named.resource(), key);
        Supplier<DiagnosticException> absent = () -> Diagnostic.error(
                        trigger.range(),
                        "Invalid replace_triggered_by reference",
                        "There is no change found for %s, because it has no such instance.".formatted(watched))
                .exception();
        if (rest.isEmpty()) {
            return draft.isAnyUpdated(watched).orElseThrow(absent);
        }
        ResourceChange change = draft.changes.get(ObjectAddress.current(watched));
        if (change == null && !draft.objects.containsKey(ObjectAddress.current(watched))) {
            throw absent.get();
        }
        if (change == null
                || !(change.action() == Action.UPDATE || change.action().replaces())) {
            return false;
        }
        List<Step> attribute = rest.subList(rest.getFirst() instanceof Step.Key ? 1 : 0, rest.size());
        return attribute.isEmpty() || !part(change.before(), attribute).equals(part(change.after(), attribute));
    }

    private static Value part(Value object, List<Step> steps) {
        try {
            return Evaluator.traverse(Marks.strip(object), steps);
        } catch (DiagnosticException _) {
            return Value.NULL;
        }
    }
}
