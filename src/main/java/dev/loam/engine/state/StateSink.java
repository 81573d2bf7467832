package dev.loam.engine.state;

import dev.loam.engine.address.ResourceInstance;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.Set;

/** Where a {@link GroupedRecorder} stores. It is given one write at a time, and the same one again after an {@link IOException}. */
public interface StateSink {
    /**
     * @param json the snapshot: the same buffer, which is all of its array, for as long as only the notes change
     * @param changes present midway through a long apply: what has changed since {@code json}, which then stays the same buffer
     *     for many writes. The two are read as one text, and tofu cannot read them
     * @param notes the instances that may exist without being in it
     */
    record Write(
            String lineage, long serial, ByteBuffer json, Optional<ByteBuffer> changes, Set<ResourceInstance> notes) {
        public byte[] text() {
            return changes.map(more -> ByteBuffer.allocate(json.capacity() + more.capacity())
                            .put(json.duplicate())
                            .put(more.duplicate()))
                    .orElse(json)
                    .array();
        }
    }

    /** Nothing can be stored in the usual place any more. The message is a sentence on why. */
    final class LostException extends Exception {
        public LostException(String reason) {
            super(reason, null, false, false);
        }
    }

    /** Stores the snapshot and the notes together, or neither. */
    void store(Write write) throws IOException, LostException;

    /** Saves what can no longer be stored, in place of what it saved before. Returns a sentence on where it is and what to do. */
    String rescue(Write write) throws IOException;

    /** Returns if a write would be let through as far as is known. Called before each change, from many threads. */
    default void confirm() throws IOException, LostException {}

    default boolean keepsNotes() {
        return true;
    }

    /** Whether a run that leaves nothing makes a snapshot where there was none. */
    default boolean storesEmptyState() {
        return false;
    }
}
