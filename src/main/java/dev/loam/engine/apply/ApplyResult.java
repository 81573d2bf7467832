package dev.loam.engine.apply;

import dev.loam.engine.address.ProviderInstance;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.state.State;
import dev.loam.engine.value.Value;
import java.util.List;
import java.util.Map;

/**
 * @param state all that was done, whether or not the apply succeeded
 * @param outputs the root outputs that were evaluated, with their marks
 * @param providerConfigurations what each provider instance was configured with, marks included
 */
public record ApplyResult(
        State state,
        Map<String, Value> outputs,
        Map<ProviderInstance, Value> providerConfigurations,
        List<Diagnostic> diagnostics) {
    public boolean succeeded() {
        return diagnostics.stream().noneMatch(Diagnostic::isError);
    }
}
