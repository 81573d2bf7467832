package dev.loam.engine.state;

import dev.loam.engine.diagnostic.Diagnostics;
import java.nio.file.Path;

/** A state in a file, such as {@code terraform.tfstate}, locked as tofu's local backend locks it. */
public final class LocalState implements AutoCloseable {
    private LocalState() {}

    /**
     * Takes the lock at once, or throws a {@link DiagnosticException} that says who holds it.
     *
     * @param operation what others are told that the holder is doing, such as {@code apply}
     */
    public static LocalState lock(Path file, String operation) {
        throw new UnsupportedOperationException();
    }

    /** {@link Snapshot#NONE} if the file is missing or empty. */
    public Snapshot read(Diagnostics diagnostics) {
        throw new UnsupportedOperationException();
    }

    /** Each write replaces the file atomically. Before the first, the old file is kept as {@code NAME.backup}. */
    public StateRecorder recorder(Snapshot from) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void close() {}
}
