package dev.loam.operator.inputs;

import dev.loam.api.FilesFrom;
import dev.loam.api.KeyReference;
import dev.loam.api.StackSpec;
import dev.loam.engine.config.VariableInput;
import dev.loam.operator.inputs.ReferencedData.Origin;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;

/**
 * All that a Stack's spec gives a run, besides its files.
 *
 * @param environment the Stack's own, without what the operator adds
 * @param providerFiles the content of {@code filesFrom}, by path
 */
public record Inputs(
        Map<String, String> environment,
        List<VariableInput> environmentVariables,
        List<VariableInput> variables,
        Map<String, String> registryTokens,
        Map<String, byte[]> providerFiles) {

    /** @param secrets is given each text that came from a Secret */
    public static Inputs load(StackSpec spec, ReferencedData data, Consumer<String> secrets) {
        Environment environment = Environment.of(spec, data, secrets);
        Map<String, String> tokens = new TreeMap<>();
        for (StackSpec.RegistryToken token : spec.registryTokens()) {
            KeyReference reference = token.secretKeyRef();
            data.key(
                            new Origin(
                                    ReferencedData.SECRET,
                                    reference.name(),
                                    reference.optional(),
                                    "spec.registryTokens"),
                            reference.key())
                    .ifPresent(bytes -> tokens.put(
                            token.host().toLowerCase(Locale.ROOT),
                            ReferencedData.text(bytes).strip()));
        }
        tokens.values().forEach(secrets);
        Map<String, byte[]> files = new TreeMap<>();
        for (FilesFrom from : spec.filesFrom()) {
            data.all(Origin.of(from.secretRef(), from.configMapRef(), "spec.filesFrom"))
                    .forEach((name, content) -> files.put(from.path() + "/" + name, content));
        }
        return new Inputs(
                environment.texts(), environment.variables(), Variables.of(spec, data, secrets), tokens, files);
    }

    @Override
    public String toString() {
        return "Inputs[hidden]";
    }
}
