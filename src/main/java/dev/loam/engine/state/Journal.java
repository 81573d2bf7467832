package dev.loam.engine.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loam.engine.address.ObjectAddress;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** A snapshot in the compact form, and all changes to its objects since. Only those need to be written again. */
final class Journal {
    static final String REMOVED_FIELD = "removed";

    private static final int LARGEST_CHANGES = 256 << 10;

    private final ByteBuffer base;
    private final DependencyTable table;
    private final ResourcesWriter changed = new ResourcesWriter(Map.of());
    private final SortedSet<ObjectAddress> removed = new TreeSet<>();
    private long written;

    Journal(SnapshotWriter state, String lineage, long serial) {
        DependencyTable baseTable = new DependencyTable();
        base = ByteBuffer.wrap(state.writeCompact(lineage, serial, baseTable));
        table = new DependencyTable(baseTable);
    }

    ByteBuffer base() {
        return base;
    }

    void put(ObjectAddress address, Optional<StoredObject> object) {
        changed.put(address, object);
        object.ifPresentOrElse(
                present -> {
                    table.add(present.dependencies());
                    removed.remove(address);
                },
                () -> removed.add(address));
    }

    /** Empty once a new base is cheaper than going on. */
    Optional<ByteBuffer> changes(long serial) {
        byte[] changes = SnapshotWriter.joined(out -> {
            out.write(("{\"serial\":" + serial + table.field() + ",\"resources\":[").getBytes(UTF_8));
            changed.write(table::reference, out);
            out.write(removed.stream()
                    .map(address -> "[%s,%s]"
                            .formatted(
                                    RawJson.quote(address.instance().toString()),
                                    RawJson.quote(address.deposed().orElse(""))))
                    .collect(Collectors.joining(",", "],\"" + REMOVED_FIELD + "\":[", "]}\n"))
                    .getBytes(UTF_8));
        });
        boolean isWorthIt = changes.length <= LARGEST_CHANGES && written <= 2L * base.capacity();
        written += changes.length;
        return Optional.of(ByteBuffer.wrap(changes)).filter(_ -> isWorthIt);
    }
}
