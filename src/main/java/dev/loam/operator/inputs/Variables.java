package dev.loam.operator.inputs;

import dev.loam.api.StackSpec;
import dev.loam.api.VariablesFrom;
import dev.loam.engine.config.VariableInput;
import dev.loam.engine.value.ValueJson;
import dev.loam.operator.inputs.ReferencedData.Origin;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** {@code varFiles}, {@code varsFrom} and {@code vars}, in rising precedence. */
final class Variables {
    private Variables() {}

    static List<VariableInput> of(StackSpec spec, ReferencedData data, Consumer<String> secrets) {
        List<VariableInput> inputs = new ArrayList<>();
        spec.varFiles().forEach(path -> inputs.add(new VariableInput.File(path)));
        for (VariablesFrom from : spec.varsFrom()) {
            Origin origin = from.stackRef() == null
                    ? Origin.of(from.secretRef(), from.configMapRef(), "spec.varsFrom")
                    : new Origin(ReferencedData.STACK, from.stackRef().name(), false, "spec.varsFrom");
            if (from.items().isEmpty()) {
                data.all(origin).forEach((key, bytes) -> inputs.add(input(key, bytes, origin, false, secrets)));
            }
            for (VariablesFrom.Item item : from.items()) {
                data.key(origin, item.key())
                        .ifPresent(bytes -> inputs.add(input(item.variable(), bytes, origin, true, secrets)));
            }
        }
        if (spec.vars() != null) {
            spec.vars()
                    .properties()
                    .forEach(entry -> inputs.add(new VariableInput.Typed(
                            entry.getKey(),
                            ValueJson.decodeUntyped(entry.getValue().toString()),
                            "spec.vars",
                            true)));
        }
        return inputs;
    }

    private static VariableInput input(
            String name, byte[] bytes, Origin origin, boolean mustBeDeclared, Consumer<String> secrets) {
        if (origin.kind().equals(ReferencedData.STACK)) {
            return new VariableInput.Typed(name, Upstream.Output.decode(bytes), "the " + origin, mustBeDeclared);
        }
        String text = ReferencedData.text(bytes);
        if (origin.isSecret()) {
            secrets.accept(text);
        }
        return new VariableInput.Raw(name, text, origin.marks(), "the " + origin, mustBeDeclared);
    }
}
