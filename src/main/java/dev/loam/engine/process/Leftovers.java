package dev.loam.engine.process;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/** Deletes what a child may have left in any shape. It follows no symbolic link. */
public final class Leftovers {
    /** A child can nest directories deeper than a path can name, so deeper ones are moved up to be deleted. */
    private static final int DEEPEST = 8;

    private Leftovers() {}

    /** Deletes a file, a link or a whole directory, even one that was made read-only. */
    public static void delete(Path path) throws IOException {
        Deque<Path> pending = new ArrayDeque<>(List.of(path));
        while (!pending.isEmpty()) {
            Path next = pending.getFirst();
            List<Path> inside = List.of();
            if (Files.isDirectory(next, LinkOption.NOFOLLOW_LINKS)) {
                unlock(next);
                if (next.getNameCount() - path.getNameCount() > DEEPEST) {
                    pending.addFirst(Files.move(
                            pending.removeFirst(),
                            path.resolve(UUID.randomUUID().toString())));
                    continue;
                }
                try (Stream<Path> entries = Files.list(next)) {
                    inside = entries.toList();
                }
            }
            if (inside.isEmpty()) {
                Files.deleteIfExists(pending.removeFirst());
            }
            inside.forEach(pending::addFirst);
        }
    }

    public static void unlock(Path directory) throws IOException {
        if (!Files.isReadable(directory) || !Files.isWritable(directory) || !Files.isExecutable(directory)) {
            Files.setPosixFilePermissions(directory, PosixFilePermissions.fromString("rwx------"));
        }
    }
}
