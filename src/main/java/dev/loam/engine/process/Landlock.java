package dev.loam.engine.process;

import java.io.IOException;
import java.lang.foreign.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/** The files that one child may use, as a Landlock ruleset. */
final class Landlock implements AutoCloseable {
    static final int ABI_WITH_TRUNCATION = 3;
    static final int ABI_WITH_SCOPES = 6;
    static final int ABI_WITH_SOCKETS = 9;

    private static final long EXECUTE = 1;
    private static final long WRITE_FILE = 1 << 1;
    private static final long READ_FILE = 1 << 2;
    private static final long READ_DIRECTORY = 1 << 3;
    private static final long MAKE_DEVICE = 1 << 6 | 1 << 11;
    private static final long ALL_IN_ABI_1 = (1 << 13) - 1;
    private static final long MOVE_BETWEEN_DIRECTORIES = 1 << 13;
    private static final long TRUNCATE = 1 << 14;
    private static final long CONNECT_TO_SOCKET = 1 << 16;
    private static final long ON_FILES = EXECUTE | WRITE_FILE | READ_FILE | TRUNCATE | CONNECT_TO_SOCKET;
    private static final long ABSTRACT_SOCKETS_AND_SIGNALS = 3;
    private static final int PATH_BENEATH = 1;

    private final long handled;
    private final long ruleset;

    Landlock(int abi) throws IOException {
        handled = ALL_IN_ABI_1
                | (abi >= 2 ? MOVE_BETWEEN_DIRECTORIES : 0)
                | (abi >= ABI_WITH_TRUNCATION ? TRUNCATE : 0)
                | (abi >= ABI_WITH_SOCKETS ? CONNECT_TO_SOCKET : 0);
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment attributes = arena.allocateFrom(
                    ValueLayout.JAVA_LONG, handled, 0, abi >= ABI_WITH_SCOPES ? ABSTRACT_SOCKETS_AND_SIGNALS : 0);
            ruleset = Linux.require(Syscall.LANDLOCK_CREATE_RULESET, attributes.address(), attributes.byteSize(), 0);
        }
    }

    /** The version of this kernel's Landlock. */
    static int abi() throws IOException {
        long version = Linux.call(Syscall.LANDLOCK_CREATE_RULESET, 0, 0, 1);
        if (version == -Linux.EOPNOTSUPP) {
            throw new IOException(
                    "This kernel has Landlock, but it is turned off. Add \"landlock\" to its lsm= boot parameter.");
        }
        if (version < 0) {
            throw new IOException(
                    "Linux %s offers no Landlock here (%s). Either the kernel lacks it, or the container's seccomp profile blocks it."
                            .formatted(System.getProperty("os.version"), Linux.describe(-version)));
        }
        return (int) version;
    }

    void allowReading(Path path) throws IOException {
        allow(path, EXECUTE | READ_FILE | READ_DIRECTORY);
    }

    void allowWriting(Path path) throws IOException {
        allow(path, ~MAKE_DEVICE);
    }

    /** A path that is not there needs no rule. */
    private void allow(Path path, long access) throws IOException {
        long file = Linux.open(path.toString(), StandardCharsets.UTF_8, Linux.O_PATH);
        if (file < 0) {
            return;
        }
        try (Arena arena = Arena.ofConfined()) {
            long allowed = access & handled & (Files.isDirectory(path) ? -1 : ON_FILES);
            Linux.require(
                    Syscall.LANDLOCK_ADD_RULE,
                    ruleset,
                    PATH_BENEATH,
                    arena.allocateFrom(ValueLayout.JAVA_LONG, allowed, file).address(),
                    0);
        } finally {
            Linux.close(file);
        }
    }

    /** For good, and for all that the thread starts. */
    void restrictThisThread() throws IOException {
        Linux.require(Syscall.LANDLOCK_RESTRICT_SELF, ruleset, 0);
    }

    @Override
    public void close() {
        Linux.close(ruleset);
    }
}
