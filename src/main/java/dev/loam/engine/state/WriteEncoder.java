package dev.loam.engine.state;

import dev.loam.engine.address.ObjectAddress;
import dev.loam.engine.address.ResourceInstance;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Makes the writes of one apply. Each is the whole snapshot, until those add up to too much: from then until the last one, a
 * write is a {@link Journal}'s. For one thread at a time.
 */
final class WriteEncoder {
    /** Every version also stays in etcd until it is compacted. */
    private static final long MOST_REWRITTEN = 128 << 20;

    private final SnapshotWriter writer;
    private String lineage;
    private long serial;
    private long rewritten;
    private @Nullable Journal journal;
    private StateSink.@Nullable Write last;

    WriteEncoder(Snapshot from) {
        writer = new SnapshotWriter(from);
        lineage = from.lineage();
        serial = from.serial();
    }

    void put(ObjectAddress address, Optional<StoredObject> object) {
        writer.put(address, object);
        if (journal != null) {
            journal.put(address, object);
        }
    }

    void setOutputs(Map<String, StoredOutput> outputs) {
        writer.setOutputs(outputs);
        journal = null;
    }

    void setChecks(String json) {
        writer.setChecks(json);
        journal = null;
    }

    /** Whether the last write was not the whole snapshot. */
    boolean isMidway() {
        return last != null && last.changes().isPresent();
    }

    StateSink.Write next(boolean hasChanged, boolean mustBeWhole, Set<ResourceInstance> notes) {
        if (hasChanged || lineage.isEmpty()) {
            lineage = lineage.isEmpty() ? UUID.randomUUID().toString() : lineage;
            serial++;
        } else if (last != null && !(mustBeWhole && isMidway())) {
            return new StateSink.Write(lineage, serial, last.json(), last.changes(), notes);
        }
        if (mustBeWhole || (!isMidway() && rewritten <= MOST_REWRITTEN && !writer.needsCompactForm())) {
            ByteBuffer whole = ByteBuffer.wrap(writer.write(lineage, serial));
            rewritten += whole.capacity();
            last = new StateSink.Write(lineage, serial, whole, Optional.empty(), notes);
        } else {
            Optional<ByteBuffer> changes = journal == null ? Optional.empty() : journal.changes(serial);
            if (journal == null || changes.isEmpty()) {
                journal = new Journal(writer, lineage, serial);
                changes = journal.changes(serial);
            }
            last = new StateSink.Write(lineage, serial, journal.base(), changes, notes);
        }
        return last;
    }
}
