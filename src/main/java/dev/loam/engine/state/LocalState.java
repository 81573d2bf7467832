package dev.loam.engine.state;

import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.DiagnosticException;
import dev.loam.engine.diagnostic.Diagnostics;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A state in a file, such as {@code terraform.tfstate}, locked as tofu's local backend locks it. */
public final class LocalState implements AutoCloseable {
    private static final int ATTEMPTS = 4;

    private final Path file;
    private final LockedFile locked;
    private final Path lockInfo;
    private final List<GroupedRecorder> recorders = new ArrayList<>();
    private boolean backedUp;

    private LocalState(Path file, LockedFile locked) {
        this.file = file;
        this.locked = locked;
        this.lockInfo = lockInfoOf(file);
    }

    /**
     * Takes the lock at once, or throws a {@link DiagnosticException} that says who holds it.
     *
     * @param operation what others are told that the holder is doing, such as {@code apply}
     */
    public static LocalState lock(Path file, String operation) {
        try {
            LocalState state = new LocalState(file, LockedFile.tryLock(file).orElseThrow(() -> heldByAnother(file)));
            try {
                Files.writeString(
                        state.lockInfo,
                        LockInfo.start(UUID.randomUUID().toString(), operation, LockInfo.thisUser(), file.toString())
                                .toJson());
                return state;
            } catch (IOException failure) {
                state.close();
                throw failure;
            }
        } catch (IOException failure) {
            throw Diagnostic.error(
                            "Error acquiring the state lock",
                            "%s cannot be opened for writing: %s".formatted(file, failure))
                    .exception();
        }
    }

    /** {@link Snapshot#NONE} if the file is missing or empty. */
    public Snapshot read(Diagnostics diagnostics) {
        try {
            byte[] json = locked.read();
            Snapshot snapshot = StateFormat.decode(json, diagnostics);
            if (StateFormat.isCompact(json)) {
                // A long apply was cut off.
                locked.replace(out -> StateFormat.export(snapshot, out::write));
            }
            return snapshot;
        } catch (IOException failure) {
            throw Diagnostic.error("The state cannot be read", file + ": " + failure)
                    .exception();
        } catch (DiagnosticException invalid) {
            throw invalid.map(diagnostic -> diagnostic.about(file.getFileName()));
        }
    }

    /** Each write replaces the file atomically. Before the first, the old file is kept as {@code NAME.backup}. */
    public StateRecorder recorder(Snapshot from) {
        GroupedRecorder recorder = new GroupedRecorder(from, Set.of(), new Sink());
        recorders.add(recorder);
        return recorder;
    }

    @Override
    public void close() {
        recorders.forEach(GroupedRecorder::abandon);
        try (locked) {
            Files.deleteIfExists(lockInfo);
        } catch (IOException _) {
            // The lock is gone with its descriptor, and what is left behind stops nobody.
        }
    }

    private static Path lockInfoOf(Path file) {
        return file.resolveSibling("." + file.getFileName() + ".lock.info");
    }

    private static DiagnosticException heldByAnother(Path file) {
        String holder;
        try {
            holder = LockInfo.parse(Files.readString(lockInfoOf(file))).describe();
        } catch (IOException _) {
            holder = "another process";
        }
        return Diagnostic.error(
                        "Error acquiring the state lock",
                        "%s is locked by %s. Try again when that has ended.".formatted(file, holder))
                .exception();
    }

    private final class Sink implements StateSink {
        private int failures;
        private @Nullable Path rescueFile;

        @Override
        public void store(Write write) throws IOException, LostException {
            try {
                if (!backedUp) {
                    locked.copyTo(file.resolveSibling(file.getFileName() + ".backup"));
                    backedUp = true;
                }
                byte[] text = write.text();
                locked.replace(
                        write.changes().isEmpty() && StateFormat.isCompact(text)
                                ? out -> StateFormat.export(StateFormat.decode(text, new Diagnostics()), out::write)
                                : out -> out.write(text));
                failures = 0;
            } catch (IOException failure) {
                if (++failures < ATTEMPTS) {
                    throw failure;
                }
                throw new LostException("%s cannot be written: %s.".formatted(file, failure));
            }
        }

        @Override
        public String rescue(Write write) throws IOException {
            if (rescueFile == null) {
                rescueFile = Files.createTempFile("errored-", ".tfstate");
            }
            Files.write(rescueFile, write.text());
            return "The state is saved in %s: copy that over it before the next run.".formatted(rescueFile);
        }

        @Override
        public boolean keepsNotes() {
            return false;
        }

        @Override
        public boolean storesEmptyState() {
            return true;
        }
    }
}
