package dev.loam.engine.install;

import dev.loam.engine.process.Leftovers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** File operations that never follow a symbolic link at the path that they are given. */
public final class Disk {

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

    public static void delete(Path path) throws IOException {
        Leftovers.delete(path);
    }

    private static long nanoseconds(@Nullable Object time) {
        return ((FileTime) Objects.requireNonNull(time)).to(TimeUnit.NANOSECONDS);
    }
}
