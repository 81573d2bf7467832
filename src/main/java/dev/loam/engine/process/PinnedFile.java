package dev.loam.engine.process;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** A file held by its identity and not by its name, so that what was checked is what gets used. Holding one never blocks. Linux only. */
public final class PinnedFile implements AutoCloseable {
    private final long descriptor;

    PinnedFile(long descriptor) {
        this.descriptor = descriptor;
    }

    /** Follows symbolic links. Empty if there is no such file. */
    public static Optional<PinnedFile> of(Path path) throws IOException {
        long descriptor = Linux.open(path.toString(), StandardCharsets.UTF_8, Linux.O_PATH);
        if (descriptor == -Linux.ENOENT || descriptor == -Linux.ENOTDIR) {
            return Optional.empty();
        }
        if (descriptor < 0) {
            throw new IOException(Linux.describe(-descriptor));
        }
        return Optional.of(new PinnedFile(descriptor));
    }

    /** Leads to this very file, until it is closed. */
    public Path handle() {
        return Path.of("/proc/self/fd/" + descriptor);
    }

    /** Where it really is. */
    public Path location() throws IOException {
        return Files.readSymbolicLink(handle());
    }

    @Override
    public void close() {
        Linux.close(descriptor);
    }
}
