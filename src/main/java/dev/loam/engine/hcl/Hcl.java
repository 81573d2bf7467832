package dev.loam.engine.hcl;

import dev.loam.engine.diagnostic.SourceFile;

/** Parses. Each method throws a {@link DiagnosticException} with all the errors that it found. */
public final class Hcl {
    private Hcl() {}

    /** A name that ends in {@code .json} selects the JSON syntax. */
    public static Body parseFile(String name, byte[] content) {
        throw new UnsupportedOperationException();
    }

    public static Expression parseExpression(SourceFile source) {
        throw new UnsupportedOperationException();
    }

    public static Expression parseTemplate(SourceFile source) {
        throw new UnsupportedOperationException();
    }

    public static boolean isIdentifier(String name) {
        throw new UnsupportedOperationException();
    }
}
