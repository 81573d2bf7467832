package dev.loam.operator.run;

import dev.loam.engine.diagnostic.Diagnostic;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;

/** Tells of each warning in an Event when it first appears. */
record Warnings(RunContext context, Memory memory) {
    private static final int MOST_EVENTS = 5;

    /** A warning is known by its place and summary, since its details may differ at each check. */
    void tell(List<Diagnostic> warnings) {
        Map<String, Diagnostic> present = new LinkedHashMap<>();
        warnings.forEach(warning -> present.putIfAbsent(
                memory.digest()
                        .add(warning.subject().map(Object::toString).orElse(""))
                        .add(warning.summary())
                        .finish(),
                warning));
        present.entrySet().stream()
                .filter(entry -> !memory.toldWarnings.contains(entry.getKey()))
                .limit(MOST_EVENTS)
                .forEach(entry -> context.journal.warning(
                        "ConfigurationWarning", entry.getValue().toString()));
        memory.toldWarnings = new TreeSet<>(present.keySet());
    }
}
