package dev.loam.engine.config;

import dev.loam.engine.diagnostic.Diagnostics;
import dev.loam.engine.value.Value;
import java.util.Map;

/** What the user gave for the root module's variables. */
public final class RootVariables {
    private RootVariables() {}

    /**
     * Every declared variable's value, through {@link Variable#accept}; validations are not run. Adds its warnings to the
     * diagnostics, and throws a {@link DiagnosticException} with all errors.
     */
    public Map<String, Value> resolve(Diagnostics diagnostics) {
        throw new UnsupportedOperationException();
    }
}
