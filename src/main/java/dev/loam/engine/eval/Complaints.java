package dev.loam.engine.eval;

import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.DiagnosticException;
import dev.loam.engine.diagnostic.Diagnostics;
import dev.loam.engine.diagnostic.SourceRange;
import dev.loam.engine.provider.ProviderDiagnostic;
import dev.loam.engine.provider.Reply;
import dev.loam.engine.schema.DecodedBody;
import dev.loam.engine.value.ValuePath;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Points a provider's diagnostics at the user's source. */
public record Complaints(Object about, Optional<DecodedBody> body, Optional<SourceRange> block, Diagnostics warnings) {
    public <T> T accept(Reply<T> reply) {
        accept(reply.diagnostics());
        return reply.result();
    }

    /** Keeps the warnings and throws the errors. */
    public void accept(List<ProviderDiagnostic> complaints) {
        List<Diagnostic> errors = errors(complaints);
        if (!errors.isEmpty()) {
            throw new DiagnosticException(errors);
        }
    }

    /** Keeps the warnings and returns the errors. */
    public List<Diagnostic> errors(List<ProviderDiagnostic> complaints) {
        List<Diagnostic> errors = new ArrayList<>();
        for (ProviderDiagnostic complaint : complaints) {
            Diagnostic placed = place(complaint.diagnostic(), complaint.path());
            if (placed.isError()) {
                errors.add(placed);
            } else {
                warnings.add(placed);
            }
        }
        return errors;
    }

    public Diagnostic error(String summary, String detail) {
        return place(Diagnostic.error(summary, detail), ValuePath.ROOT);
    }

    public Diagnostic place(Diagnostic diagnostic, ValuePath path) {
        return body.filter(_ -> !path.steps().isEmpty())
                .flatMap(source -> source.locate(path))
                .or(() -> block)
                .map(diagnostic::at)
                .orElse(diagnostic)
                .about(about);
    }
}
