package dev.loam.engine.plugin;

import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.provider.ProviderDiagnostic;
import dev.loam.engine.value.ValuePath;
import java.util.List;

/** A call that got no usable answer. */
final class CallFailure extends Exception {
    private final Diagnostic diagnostic;
    private final boolean unimplemented;

    CallFailure(String summary, String detail) {
        this(Diagnostic.error(summary, detail), false);
    }

    CallFailure(Diagnostic diagnostic, boolean unimplemented) {
        super(diagnostic.toString(), null, false, false);
        this.diagnostic = diagnostic;
        this.unimplemented = unimplemented;
    }

    Diagnostic diagnostic() {
        return diagnostic;
    }

    boolean isUnimplemented() {
        return unimplemented;
    }

    List<ProviderDiagnostic> complaints() {
        return List.of(new ProviderDiagnostic(diagnostic, ValuePath.ROOT));
    }
}
