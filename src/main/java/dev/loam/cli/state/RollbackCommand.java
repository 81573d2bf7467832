package dev.loam.cli.state;

import dev.loam.cli.Terminal;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.state.Snapshot;
import dev.loam.kube.state.HistoryEntry;
import dev.loam.kube.state.StateException;
import dev.loam.kube.state.StateRepair;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "rollback",
        description = "Make a snapshot from the history the state, under a new serial. No infrastructure is changed.")
final class RollbackCommand extends OneStateCommand {
    @Parameters(
            index = "1",
            arity = "0..1",
            paramLabel = "SERIAL",
            description =
                    "Default: the snapshot before the state, or the newest if the state is gone, damaged or behind what the Stack saw.")
    @Nullable
    Long serial;

    @Override
    void runOn(NamedState state) {
        HistoryEntry entry = serial == null ? previous(state) : HistoryCommand.entry(state, serial);
        Snapshot snapshot = state.store().repair().read(entry);
        Terminal.say("Rolling back to serial %d.".formatted(snapshot.serial()));
        state.replace(snapshot, true, "rollback");
    }

    private static HistoryEntry previous(NamedState state) {
        Snapshot current = current(state);
        StateRepair.Seen seen = state.seen();
        String lineage = seen.lineage().isEmpty() ? current.lineage() : seen.lineage();
        boolean isIntact = current.lineage().equals(lineage)
                && current.serial() >= seen.serial()
                && !current.equals(Snapshot.NONE);
        return state.store().repair().history().stream()
                .filter(entry -> !entry.isDeclined())
                .filter(entry -> lineage.isEmpty()
                        ? !entry.lineage().isEmpty()
                        : entry.lineage().equals(lineage))
                .filter(entry -> !isIntact || entry.serial() < current.serial())
                .max(Comparator.comparingLong(
                        entry -> lineage.isEmpty() ? entry.savedAt().toEpochMilli() : entry.serial()))
                .orElseThrow(() -> Diagnostic.error(
                                "No such snapshot",
                                "The history of %s has no earlier snapshot."
                                        .formatted(state.spec().objectName()))
                        .exception());
    }

    private static Snapshot current(NamedState state) {
        try {
            return state.store().peek().snapshot();
        } catch (StateException.Unreadable _) {
            return Snapshot.NONE;
        }
    }
}
