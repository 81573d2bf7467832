package dev.loam.engine.config;

import dev.loam.engine.diagnostic.Diagnostic;

/** Errors about text that came from a Secret and is no longer a marked value. */
public final class SecretErrors {
    private static final String DETAIL =
            "The details are not shown, because they could quote text that came from a Secret.";

    private SecretErrors() {}

    /** For what is found in loading and validating, which may quote the file's text. */
    public static Diagnostic withoutSecretSource(Diagnostic diagnostic) {
        if (diagnostic.subject().filter(place -> place.file().isSecret()).isEmpty()) {
            return diagnostic;
        }
        return diagnostic.isError()
                ? withoutDetail(diagnostic)
                : withoutDetail(diagnostic).asWarning();
    }

    static Diagnostic withoutDetail(Diagnostic error) {
        Diagnostic bare = Diagnostic.error(error.summary(), DETAIL);
        return error.subject().map(bare::at).orElse(bare);
    }
}
