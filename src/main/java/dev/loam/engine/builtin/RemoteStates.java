package dev.loam.engine.builtin;

import dev.loam.engine.state.Snapshot;
import dev.loam.engine.state.State;
import dev.loam.engine.state.StoredOutput;
import dev.loam.engine.value.Mark;
import dev.loam.engine.value.Value;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiPredicate;

/** Reads the states that {@code terraform_remote_state} names with the {@code kubernetes} backend. */
public interface RemoteStates {
    /** Empty if there is no such state. Throws a {@link DiagnosticException} for one that may not be read. */
    Optional<Snapshot> kubernetes(Optional<String> namespace, String workspace, String suffix);

    /** Marks the outputs that came from a Secret, so that what is computed from them is hidden too. */
    static Snapshot hidingOutputs(Snapshot snapshot, BiPredicate<String, Value> isSecret) {
        Map<String, StoredOutput> outputs = new HashMap<>(snapshot.state().outputs());
        outputs.replaceAll((name, output) -> isSecret.test(name, output.value())
                ? new StoredOutput(output.value().marked(Mark.SECRET), output.sensitive(), output.deprecation())
                : output);
        return snapshot.withState(new State(Map.of(), outputs));
    }
}
