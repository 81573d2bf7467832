package dev.loam.operator.run;

import dev.loam.engine.diagnostic.Diagnostic;
import java.util.List;

/** Tells of warnings in Events, once, and again only when they change. */
record Warnings(RunContext context, Memory memory) {
    private static final int MOST_EVENTS = 5;

    /** @param firstRound later rounds of a run have other warnings, which the next check would take for a change */
    void tell(List<Diagnostic> warnings, boolean firstRound) {
        List<String> texts =
                warnings.stream().map(Diagnostic::toString).distinct().toList();
        List<String> kinds = warnings.stream()
                .map(warning -> warning.subject().map(Object::toString).orElse("") + warning.summary())
                .distinct()
                .sorted()
                .toList();
        String digest = kinds.isEmpty() ? "" : memory.digest().add(kinds).finish();
        if (firstRound && !digest.equals(memory.warnings)) {
            memory.warnings = digest;
            texts.stream().limit(MOST_EVENTS).forEach(text -> context.journal.warning("ConfigurationWarning", text));
        }
    }
}
