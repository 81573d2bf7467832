package dev.loam.kube.source;

import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.DiagnosticException;
import java.util.List;

/** An object that the Stack refers to does not exist yet. */
public final class MissingInputException extends DiagnosticException {
    MissingInputException(String kind, String name, String field) {
        super(List.of(Diagnostic.error(
                kind + " not found",
                "The " + kind + " " + name + ", named in " + field
                        + ", does not exist in the Stack's namespace. Create it, or correct the name.")));
    }
}
