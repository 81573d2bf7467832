package dev.loam.engine.install;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** File operations that never follow a symbolic link at the path that they are given. */
public final class Disk {
    /** A child can nest directories deeper than a path can name, so deeper ones are moved up to be deleted. */
    private static final int DEEPEST = 8;

    private Disk() {}

    static Optional<BasicFileAttributes> attributes(Path path) throws IOException {
        try {
            return Optional.of(Files.readAttributes(path, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS));
        } catch (NoSuchFileException absent) {
            return Optional.empty();
        }
    }

    /** Changes whenever the file does: its owner can set the modification time, but not the change time. */
    static String stamp(Path path) throws IOException {
        try {
            Map<String, Object> found =
                    Files.readAttributes(path, "unix:size,lastModifiedTime,ctime,mode", LinkOption.NOFOLLOW_LINKS);
            return found.get("size") + ":" + found.get("mode") + ":" + nanoseconds(found.get("lastModifiedTime")) + ":"
                    + nanoseconds(found.get("ctime"));
        } catch (NoSuchFileException absent) {
            return "absent";
        }
    }

    static List<Path> list(Path directory) throws IOException {
        if (!Files.isDirectory(directory)) {
            return List.of();
        }
        try (Stream<Path> entries = Files.list(directory)) {
            return entries.sorted().toList();
        }
    }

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
                inside = list(next);
            }
            if (inside.isEmpty()) {
                Files.deleteIfExists(pending.removeFirst());
            }
            inside.forEach(pending::addFirst);
        }
    }

    static void unlock(Path directory) throws IOException {
        if (!Files.isReadable(directory) || !Files.isWritable(directory) || !Files.isExecutable(directory)) {
            Files.setPosixFilePermissions(directory, PosixFilePermissions.fromString("rwx------"));
        }
    }

    private static long nanoseconds(@Nullable Object time) {
        return ((FileTime) Objects.requireNonNull(time)).to(TimeUnit.NANOSECONDS);
    }
}
