package dev.loam.engine.state;

import dev.loam.engine.diagnostic.Diagnostics;

/** The version 4 snapshot. */
public final class StateFormat {
    private StateFormat() {}

    /** Adds its warnings to the diagnostics, and throws a {@link DiagnosticException} for what it cannot read whole. */
    public static Snapshot decode(byte[] json, Diagnostics diagnostics) {
        throw new UnsupportedOperationException();
    }

    public static byte[] encode(Snapshot snapshot) {
        throw new UnsupportedOperationException();
    }
}
