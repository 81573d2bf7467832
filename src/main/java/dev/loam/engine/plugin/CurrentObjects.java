package dev.loam.engine.plugin;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Digests of the stored objects that their package had no need to upgrade, in a file that takes them from one command to the
 * next. Answers to Validate stay out of it, because a configuration may hold ephemeral values.
 */
public final class CurrentObjects implements AutoCloseable {
    private static final int DIGEST_LENGTH = 3 * Long.BYTES;

    private final Path file;
    private final Set<Fingerprint> earlier = new HashSet<>();
    private final Set<Fingerprint> met = ConcurrentHashMap.newKeySet();

    public CurrentObjects(Path file) {
        this.file = file;
        try {
            for (ByteBuffer digests = ByteBuffer.wrap(Files.readAllBytes(file));
                    digests.remaining() >= DIGEST_LENGTH; ) {
                earlier.add(new Fingerprint(digests.getLong(), digests.getLong(), digests.getLong()));
            }
        } catch (IOException _) {
            // Providers are asked instead.
        }
    }

    boolean contains(Fingerprint object) {
        if (earlier.contains(object)) {
            met.add(object);
        }
        return met.contains(object);
    }

    void add(Fingerprint object) {
        met.add(object);
    }

    /** Keeps those that this command met. */
    @Override
    public void close() {
        List<Fingerprint> kept = List.copyOf(met);
        if (kept.isEmpty() || met.equals(earlier)) {
            return;
        }
        ByteBuffer digests = ByteBuffer.allocate(kept.size() * DIGEST_LENGTH);
        kept.forEach(object ->
                digests.putLong(object.first()).putLong(object.second()).putLong(object.third()));
        try {
            Files.write(file, digests.array());
        } catch (IOException _) {
            // A folder that cannot be written can still be planned.
        }
    }
}
