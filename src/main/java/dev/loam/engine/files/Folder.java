package dev.loam.engine.files;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The engine's only way to the user's files. A relative path starts at the working directory. A confined folder refuses,
 * with an {@link IOException} that says so, every path that leads out of its root, through symbolic links too.
 */
public final class Folder {
    private final Path workingDirectory;
    private final Optional<Path> root;
    private final Set<String> secrets;

    private Folder(Path workingDirectory, Optional<Path> root, Set<String> secrets) {
        this.workingDirectory = workingDirectory;
        this.root = root;
        this.secrets = secrets;
    }

    public static Folder unconfined(Path workingDirectory) {
        return new Folder(workingDirectory.toAbsolutePath().normalize(), Optional.empty(), Set.of());
    }

    public static Folder confined(Path root, Path workingDirectory) {
        return new Folder(
                workingDirectory.toAbsolutePath().normalize(),
                Optional.of(root.toAbsolutePath().normalize()),
                Set.of());
    }

    /** @param texts the contents, read as UTF-8, of the files that came from Secrets */
    public Folder withSecrets(Set<String> texts) {
        return new Folder(workingDirectory, root, texts);
    }

    /** By content, so that a link or a copy counts too. */
    public boolean isSecret(byte[] content) {
        return !secrets.isEmpty()
                && content.length > 0
                && secrets.contains(new String(content, StandardCharsets.UTF_8));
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

    /** A confined folder reads only regular files, and only up to a limit. */
    public byte[] read(String path) throws IOException {
        return root.isEmpty()
                ? Files.readAllBytes(resolve(path))
                : use(path, file -> Confinement.read(file, path)).orElseThrow(() -> new NoSuchFileException(path));
    }

    /** Follows symbolic links. */
    public Kind kind(String path) throws IOException {
        return use(path, Folder::kindOf).orElse(Kind.ABSENT);
    }

    /** The names in a directory, sorted. */
    public List<String> list(String directory) throws IOException {
        return use(directory, file -> namesIn(file, directory)).orElseThrow(() -> new NoSuchFileException(directory));
    }

    private <T> Optional<T> use(String path, Confinement.Use<T> use) throws IOException {
        return root.isEmpty()
                ? Optional.of(use.of(resolve(path)))
                : Confinement.use(root.get(), resolve(path), path, use);
    }

    private Path resolve(String path) throws IOException {
        try {
            return workingDirectory.resolve(path);
        } catch (InvalidPathException invalid) {
            throw new IOException("The path is not valid: " + invalid.getReason(), invalid);
        }
    }

    private static Kind kindOf(Path file) {
        return Files.isRegularFile(file)
                ? Kind.FILE
                : Files.isDirectory(file) ? Kind.DIRECTORY : Files.exists(file) ? Kind.OTHER : Kind.ABSENT;
    }

    private static List<String> namesIn(Path directory, String asWritten) throws IOException {
        if (Files.exists(directory) && !Files.isDirectory(directory)) {
            throw new NotDirectoryException(asWritten);
        }
        try (Stream<Path> entries = Files.list(directory)) {
            return entries.map(entry -> entry.getFileName().toString()).sorted().toList();
        }
    }
}
