package dev.loam.operator.run;

import dev.loam.engine.plan.OutputChange;
import dev.loam.engine.plan.Plan;
import dev.loam.engine.plan.ResourceChange;
import dev.loam.engine.state.State;
import dev.loam.engine.value.Mapping;
import dev.loam.engine.value.Mark;
import dev.loam.engine.value.Marks;
import dev.loam.engine.value.NumberValue;
import dev.loam.engine.value.Sequence;
import dev.loam.engine.value.StringValue;
import dev.loam.engine.value.Value;
import dev.loam.engine.value.ValueJson;
import dev.loam.operator.report.MarkedText;
import dev.loam.operator.report.Redactor;
import java.util.Collection;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The text that came from Secrets. A state has no mark for it, so the part that reached the state is noted in the {@link Memory}. */
final class SecretText {
    private final Redactor redactor;
    private final Set<String> texts = java.util.concurrent.ConcurrentHashMap.newKeySet();
    private final Set<String> keys = new HashSet<>();

    SecretText(Redactor redactor) {
        this.redactor = redactor;
    }

    void add(String text) {
        texts.add(text);
        redactor.hide(text);
    }

    /** The instance keys that a {@code for_each} took from a Secret. */
    void addKeys(Collection<String> instanceKeys) {
        keys.addAll(instanceKeys);
        instanceKeys.forEach(redactor::hideKey);
    }

    /** Hides what earlier runs took from Secrets, unless the Stack now gives that same text openly. */
    void recall(Memory memory, Stream<Value> inputs) {
        if (!memory.secrets.isEmpty()) {
            inputs.flatMap(SecretText::openText)
                    .filter(text -> !texts.contains(text))
                    .forEach(memory.secrets::remove);
            memory.secrets.forEach(redactor::hide);
        }
    }

    private static Stream<String> openText(Value value) {
        return switch (value) {
            case StringValue(String text) -> Stream.of(text);
            case NumberValue number -> Stream.of(number.toString());
            case Sequence sequence -> sequence.elements().stream().flatMap(SecretText::openText);
            case Mapping mapping -> mapping.entries().values().stream().flatMap(SecretText::openText);
            default -> Stream.empty();
        };
    }

    /** Before an apply, which may store any of it and then be cut off. */
    void noteComing(Plan plan, Memory memory) {
        Stream<Value> values = Stream.concat(
                plan.changes().stream().map(ResourceChange::after),
                plan.outputs().stream().map(OutputChange::after));
        values.filter(value -> value.deepMarks().contains(Mark.SECRET))
                .forEach(value -> memory.secrets.addAll(MarkedText.of(Marks.remove(value, Mark.SENSITIVE))));
        memory.secretKeys.addAll(keys);
        plan.outputs().stream()
                .filter(output -> output.after().isHidden())
                .forEach(output -> memory.hiddenOutputs.add(output.name()));
    }

    /** @param evaluated the outputs of a run that ended well, with their marks */
    static void noteOutputs(Map<String, Value> evaluated, State state, Memory memory) {
        evaluated.forEach((name, value) -> {
            var _ = value.isHidden() ? memory.hiddenOutputs.add(name) : memory.hiddenOutputs.remove(name);
        });
        memory.hiddenOutputs.retainAll(state.outputs().keySet());
    }

    /** After an apply: keeps what the state holds, and no more. */
    void noteStored(State state, Memory memory) {
        if (texts.isEmpty() && memory.secrets.isEmpty() && memory.secretKeys.isEmpty()) {
            return;
        }
        Redactor finder = new Redactor();
        Stream.concat(texts.stream(), memory.secrets.stream()).forEach(finder::hide);
        memory.secretKeys.forEach(finder::hideKey);
        Set<String> found = new HashSet<>();
        state.objects()
                .forEach((address, object) ->
                        found.addAll(finder.foundIn(address + " " + object.provider() + " " + object.attributes())));
        state.outputs()
                .values()
                .forEach(output -> found.addAll(finder.foundIn(
                        ValueJson.encode(output.value(), output.value().type()))));
        memory.secrets.addAll(texts);
        memory.secrets.retainAll(found);
        memory.secretKeys.retainAll(found);
    }
}
