package dev.loam.engine.address;

import dev.loam.engine.hcl.Expression;

/** Reads addresses. Each method throws a {@link DiagnosticException} for text that is not one. */
public final class Addresses {
    private Addresses() {}

    public static Target target(Expression.Traversal traversal) {
        throw new UnsupportedOperationException();
    }

    public static Target target(String text) {
        throw new UnsupportedOperationException();
    }

    /** The empty string is the root. */
    public static ModuleInstance moduleInstance(String text) {
        throw new UnsupportedOperationException();
    }

    public static ResourceInstance resourceInstance(String text) {
        throw new UnsupportedOperationException();
    }

    /** Instance keys, which old states have, are dropped. */
    public static ResourceBlock resourceBlock(String text) {
        throw new UnsupportedOperationException();
    }

    /** Also reads the form from before Terraform 0.13. */
    public static ProviderInstance providerInstance(String text) {
        throw new UnsupportedOperationException();
    }
}
