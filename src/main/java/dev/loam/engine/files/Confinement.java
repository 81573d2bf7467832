package dev.loam.engine.files;

import dev.loam.engine.process.PinnedFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Optional;

/** Keeps file access within a root. It first takes hold of the file and then asks where that is, so a link swapped in changes nothing. */
final class Confinement {
    static final int LARGEST_FILE = 64 << 20;

    interface Use<T> {
        T of(Path file) throws IOException;
    }

    private Confinement() {}

    /** Empty if there is no such file. */
    static <T> Optional<T> use(Path root, Path target, String asWritten, Use<T> use) throws IOException {
        Path realRoot = root.toRealPath();
        if (!target.normalize().startsWith(root) && !target.normalize().startsWith(realRoot)) {
            throw outside(asWritten);
        }
        for (Path nearest = target; nearest != null; nearest = nearest.getParent()) {
            Optional<PinnedFile> found = pin(nearest, asWritten);
            if (found.isPresent()) {
                try (PinnedFile file = found.get()) {
                    if (!file.location().startsWith(realRoot)) {
                        throw outside(asWritten);
                    }
                    return nearest.equals(target) ? Optional.of(use.of(file.handle())) : Optional.empty();
                } catch (AccessDeniedException denied) {
                    throw new IOException(asWritten + ": Permission denied", denied);
                }
            }
        }
        throw new NoSuchFileException(asWritten);
    }

    static byte[] read(Path file, String asWritten) throws IOException {
        if (!Files.isRegularFile(file)) {
            throw new IOException(asWritten + (Files.isDirectory(file) ? " is a directory" : " is not a regular file"));
        }
        if (Files.size(file) <= LARGEST_FILE) {
            try (InputStream stream = Files.newInputStream(file)) {
                byte[] content = stream.readNBytes(LARGEST_FILE + 1);
                if (content.length <= LARGEST_FILE) {
                    return content;
                }
            }
        }
        throw new IOException("%s is larger than %d MiB, which is the limit for a file that Loam reads"
                .formatted(asWritten, LARGEST_FILE >> 20));
    }

    private static Optional<PinnedFile> pin(Path path, String asWritten) throws IOException {
        try {
            return PinnedFile.of(path);
        } catch (IOException failure) {
            throw new IOException(asWritten + ": " + failure.getMessage(), failure);
        }
    }

    private static IOException outside(String asWritten) {
        return new IOException(asWritten + " leads outside the Stack's folder");
    }
}
