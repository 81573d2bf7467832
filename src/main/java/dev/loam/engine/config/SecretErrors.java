package dev.loam.engine.config;

import dev.loam.engine.diagnostic.Diagnostic;

/** Errors about text that came from a Secret and is no longer a marked value. */
final class SecretErrors {
    private static final String DETAIL =
            "The details are not shown, because they could quote text that came from a Secret.";

    private SecretErrors() {}

    static Diagnostic withoutDetail(Diagnostic error) {
        Diagnostic bare = Diagnostic.error(error.summary(), DETAIL);
        return error.subject().map(bare::at).orElse(bare);
    }
}
