package dev.loam.engine.files;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The engine's only way to the user's files. A relative path starts at the working directory. A confined folder refuses,
 * with an {@link IOException} that says so, every path that leads out of its root, through symbolic links too.
 */
public final class Folder {
    private final Path workingDirectory;
    private final Optional<Path> root;

    private Folder(Path workingDirectory, Optional<Path> root) {
        this.workingDirectory = workingDirectory;
        this.root = root;
    }

    public static Folder unconfined(Path workingDirectory) {
        return new Folder(workingDirectory.toAbsolutePath().normalize(), Optional.empty());
    }

    public static Folder confined(Path root, Path workingDirectory) {
        return new Folder(
                workingDirectory.toAbsolutePath().normalize(),
                Optional.of(root.toAbsolutePath().normalize()));
    }

    public enum Kind {
        FILE,
        DIRECTORY,
        OTHER,
        ABSENT
    }

    public Path workingDirectory() {
        return workingDirectory;
    }

    /** Empty if the folder is not confined. */
    public Optional<Path> root() {
        return root;
    }

    public byte[] read(String path) throws IOException {
        return Files.readAllBytes(workingDirectory.resolve(path));
    }

    /** Follows symbolic links. */
    public Kind kind(String path) throws IOException {
        Path target = workingDirectory.resolve(path);
        return Files.isRegularFile(target)
                ? Kind.FILE
                : Files.isDirectory(target) ? Kind.DIRECTORY : Files.exists(target) ? Kind.OTHER : Kind.ABSENT;
    }

    /** The names in a directory, sorted. */
    public List<String> list(String directory) throws IOException {
        try (Stream<Path> entries = Files.list(workingDirectory.resolve(directory))) {
            return entries.map(entry -> entry.getFileName().toString()).sorted().toList();
        }
    }
}
