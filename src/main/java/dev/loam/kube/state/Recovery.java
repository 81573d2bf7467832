package dev.loam.kube.state;

import dev.loam.engine.address.ObjectAddress;
import dev.loam.engine.address.ResourceInstance;
import dev.loam.engine.diagnostic.Diagnostics;
import dev.loam.engine.state.Snapshot;
import dev.loam.engine.state.State;
import dev.loam.engine.state.StateFormat;
import dev.loam.engine.state.StoredObject;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The results of a holder that lost the lock.
 *
 * @param before what it stored last
 * @param after what it could not store
 * @param resolved the stored notes that its results settle
 */
public record Recovery(Snapshot before, Snapshot after, Set<ResourceInstance> resolved) {
    /** Three lines of JSON. */
    static byte[] encode(byte[] before, byte[] after, Set<ResourceInstance> resolved) {
        byte[] notes = Notes.toJson(resolved);
        return ByteBuffer.allocate(after.length + before.length + notes.length)
                .put(after)
                .put(before)
                .put(notes)
                .array();
    }

    static Recovery decode(byte[] content) {
        List<byte[]> lines = new String(content, StandardCharsets.UTF_8)
                .lines()
                .map(line -> line.getBytes(StandardCharsets.UTF_8))
                .toList();
        if (lines.size() != 3) {
            throw new StateException.Unreadable("A recovery object is damaged.");
        }
        return new Recovery(
                StateFormat.decode(lines.get(1), new Diagnostics()),
                StateFormat.decode(lines.get(0), new Diagnostics()),
                Notes.fromJson(lines.get(2)));
    }

    /** What both it and the current state have changed, each in its own way. */
    public List<String> conflicts(Snapshot current) {
        if (!before.lineage().isEmpty() && !before.lineage().equals(current.lineage())) {
            return List.of("the lineage");
        }
        return changed(before.state().objects(), after.state().objects())
                .filter(address -> {
                    StoredObject now = current.state().objects().get(address);
                    return !Objects.equals(now, before.state().objects().get(address))
                            && !Objects.equals(now, after.state().objects().get(address));
                })
                .sorted()
                .map(ObjectAddress::toString)
                .toList();
    }

    /** Takes each of its changes to what the current state has left alone. The serial moves on if there was any. */
    Snapshot mergeInto(Snapshot current) {
        State merged = new State(
                merge(
                        before.state().objects(),
                        after.state().objects(),
                        current.state().objects()),
                merge(
                        before.state().outputs(),
                        after.state().outputs(),
                        current.state().outputs()));
        if (merged.equals(current.state())) {
            return current;
        }
        return current.withState(merged)
                .withVersion(current.lineage().isEmpty() ? after.lineage() : current.lineage(), current.serial() + 1);
    }

    private static <K, V> Map<K, V> merge(Map<K, V> before, Map<K, V> after, Map<K, V> current) {
        Map<K, V> merged = new HashMap<>(current);
        changed(before, after)
                .filter(key -> Objects.equals(current.get(key), before.get(key)))
                .forEach(key -> merged.compute(key, (_, _) -> after.get(key)));
        return merged;
    }

    private static <K, V> Stream<K> changed(Map<K, V> before, Map<K, V> after) {
        return Stream.concat(before.keySet().stream(), after.keySet().stream())
                .distinct()
                .filter(key -> !Objects.equals(before.get(key), after.get(key)));
    }
}
