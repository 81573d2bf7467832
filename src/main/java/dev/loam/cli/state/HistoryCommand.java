package dev.loam.cli.state;

import dev.loam.cli.Terminal;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.kube.state.HistoryEntry;
import java.time.temporal.ChronoUnit;
import java.util.List;
import picocli.CommandLine.Command;

@Command(name = "history", description = "List the snapshots that are kept, newest first.")
final class HistoryCommand extends OneStateCommand {
    private static final String ROW = "%-8s %-10s %-21s %-16s %s";

    @Override
    void runOn(NamedState state) {
        List<HistoryEntry> entries = state.store().repair().history();
        if (entries.isEmpty()
                && state.stack().isEmpty()
                && !state.store().peek().exists()) {
            throw state.missing();
        }
        Terminal.say(ROW.formatted("SERIAL", "RESOURCES", "SAVED", "CAUSE", "LINEAGE"));
        entries.forEach(entry -> Terminal.say(ROW.formatted(
                entry.serial(),
                entry.resources(),
                entry.savedAt().truncatedTo(ChronoUnit.SECONDS),
                entry.cause(),
                entry.lineage().isEmpty() ? "(it could not be read)" : entry.lineage())));
    }

    /** The newest with that serial. */
    static HistoryEntry entry(NamedState state, long serial) {
        List<HistoryEntry> entries = state.store().repair().history();
        return entries.stream()
                .filter(entry -> entry.serial() == serial)
                .findFirst()
                .orElseThrow(() -> Diagnostic.error(
                                "No such snapshot",
                                "The history of %s has the serials %s, and not %d."
                                        .formatted(
                                                state.spec().objectName(),
                                                entries.stream()
                                                        .map(HistoryEntry::serial)
                                                        .toList(),
                                                serial))
                        .exception());
    }
}
