package dev.loam.engine.diagnostic;

import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Collects all that one pass has to say, from any thread. A repeated diagnostic is kept once. */
public final class Diagnostics {
    private static final Comparator<Diagnostic> BY_PLACE = Comparator.comparing((Diagnostic diagnostic) ->
                    diagnostic.subject().map(range -> range.file().name()).orElse(""))
            .thenComparing(
                    diagnostic -> diagnostic.subject().map(SourceRange::start).orElse(0))
            .thenComparing(diagnostic -> diagnostic.address().orElse(""));

    private final Set<Diagnostic> collected = new LinkedHashSet<>();
    private boolean hasErrors;

    public synchronized void add(Diagnostic diagnostic) {
        collected.add(diagnostic);
        hasErrors |= diagnostic.isError();
    }

    public void addAll(Collection<Diagnostic> diagnostics) {
        diagnostics.forEach(this::add);
    }

    public void error(SourceRange subject, String summary, String detail) {
        add(Diagnostic.error(subject, summary, detail));
    }

    /** Runs a step and keeps its errors, so that the pass can go on. Says whether the step succeeded. */
    public boolean attempt(Runnable step) {
        try {
            step.run();
            return true;
        } catch (DiagnosticException failure) {
            addAll(failure.diagnostics());
            return false;
        }
    }

    public synchronized boolean hasErrors() {
        return hasErrors;
    }

    /** In order of file and place, whichever thread came first. */
    public synchronized List<Diagnostic> toList() {
        return collected.stream().sorted(BY_PLACE).toList();
    }

    public void throwIfErrors() {
        if (hasErrors()) {
            throw new DiagnosticException(toList());
        }
    }
}
