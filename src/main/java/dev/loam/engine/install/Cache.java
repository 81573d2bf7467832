package dev.loam.engine.install;

import dev.loam.engine.diagnostic.Cancellation;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/**
 * What has been fetched, on disk. Content is stored under its digest, and is reached only through a note whose name
 * covers the address and the credential that fetched it. Every entry appears and goes by one rename, so processes can
 * share the cache without a lock.
 */
final class Cache {

    private static final Duration IN_USE = Duration.ofHours(2);

    private static final Duration USE_RESOLUTION = Duration.ofMinutes(5);
    private static final long BLOCK = 4096;

    interface Work<T> {
        T run() throws IOException;
    }

    /** A place to build an entry in; whatever is left there goes at the end. */
    record Scratch(Path directory) implements AutoCloseable {
        @Override
        public void close() throws IOException {
            Disk.delete(directory);
        }
    }

    private record Usage(Path entry, Instant used, long size) {
        /** A file is read when it is looked up, but a run starts programs from a directory until it ends. */
        boolean isHeld() {
            return used.isAfter(Instant.now().minus(IN_USE)) && Files.isDirectory(entry);
        }
    }

    private final Path root;
    private final Path entries;
    private final Path unfinished;
    private final long limit;
    /** Starts just short of a trim, because a command may never add much. */
    private final AtomicLong addedSinceTrim;

    private final Map<String, CompletableFuture<Boolean>> running = new ConcurrentHashMap<>();

    Cache(Path root, long limit) {
        this.root = root.toAbsolutePath();
        this.entries = this.root.resolve("entries");
        this.unfinished = this.root.resolve("unfinished");
        this.limit = limit;
        this.addedSinceTrim = new AtomicLong(Math.max(0, limit / 100 - 16 * BLOCK));
    }

    Optional<Path> find(String name) throws IOException {
        Path entry = entries.resolve(name);
        Optional<BasicFileAttributes> found = Disk.attributes(entry);
        Instant now = Instant.now();
        if (found.isPresent() && found.get().lastModifiedTime().toInstant().isBefore(now.minus(USE_RESOLUTION))) {
            Files.setLastModifiedTime(entry, FileTime.from(now));
        }
        return found.map(_ -> entry);
    }

    Optional<byte[]> read(String name) throws IOException {
        try {
            Optional<Path> entry = find(name);
            return entry.isPresent() ? Optional.of(Files.readAllBytes(entry.get())) : Optional.empty();
        } catch (NoSuchFileException justRemoved) {
            return Optional.empty();
        }
    }

    Optional<String> note(String key) throws IOException {
        // A machine that lost power can leave a renamed file empty.
        return read("note-" + key)
                .filter(bytes -> bytes.length > 0)
                .map(bytes -> new String(bytes, StandardCharsets.UTF_8));
    }

    void putNote(String key, String text) throws IOException {
        write("note-" + key, text.getBytes(StandardCharsets.UTF_8));
    }

    void write(String name, byte[] content) throws IOException {
        try (Scratch scratch = scratch()) {
            put(name, Files.write(scratch.directory().resolve("content"), content));
        }
    }

    /** Moves a file or a directory in from a {@link Scratch}. */
    Path put(String name, Path finished) throws IOException {
        Path entry = entries.resolve(name);
        long size = size(finished);
        if (Files.isDirectory(finished) && !Files.exists(entry)) {
            checkRoom(size);
        }
        try {
            Files.move(finished, entry, StandardCopyOption.ATOMIC_MOVE);
        } catch (FileSystemException failure) {
            if (!Files.isDirectory(entry)) {
                throw failure;
            }
        }
        Files.setLastModifiedTime(entry, FileTime.from(Instant.now()));
        if (addedSinceTrim.addAndGet(size) >= limit / 100) {
            addedSinceTrim.set(0);
            trim();
        }
        return entry;
    }

    Scratch scratch() throws IOException {
        if (!Files.isDirectory(entries)) {
            Files.createDirectories(entries);
            Files.setPosixFilePermissions(root, PosixFilePermissions.fromString("rwx------"));
        }
        return new Scratch(Files.createTempDirectory(Files.createDirectories(unfinished), ""));
    }

    /** Runs the work when no other thread is at that key, so that the second to ask finds what the first stored. */
    <T> T alone(String key, Cancellation cancellation, Work<T> work) throws IOException {
        CompletableFuture<Boolean> mine = new CompletableFuture<>();
        for (var other = running.putIfAbsent(key, mine); other != null; other = running.putIfAbsent(key, mine)) {
            CompletableFuture<Boolean> turn = other.copy();
            try (var _ = cancellation.onCancel(() -> turn.complete(false))) {
                turn.join();
            }
            cancellation.check();
        }
        try {
            return work.run();
        } finally {
            running.remove(key);
            mine.complete(true);
        }
    }

    private void checkRoom(long size) throws IOException {
        if (size
                        + usage(entries).stream()
                                .filter(Usage::isHeld)
                                .mapToLong(Usage::size)
                                .sum()
                > limit) {
            throw new InstallException(
                    "The cache is full",
                    "The providers in use leave no room for another. Raise --cache-gib (LOAM_CACHE_GIB), or use fewer versions.");
        }
    }

    private void trim() throws IOException {
        for (Usage abandoned : usage(unfinished)) {
            if (!abandoned.isHeld()) {
                Disk.delete(abandoned.entry());
            }
        }
        List<Usage> all = usage(entries);
        long total = all.stream().mapToLong(Usage::size).sum();
        for (Usage oldest : all) {
            if (total > limit && !oldest.isHeld() && remove(oldest)) {
                total -= oldest.size();
            }
        }
    }

    private boolean remove(Usage idle) throws IOException {
        try (Scratch bin = scratch()) {
            if (!Files.getLastModifiedTime(idle.entry()).toInstant().equals(idle.used())) {
                return false;
            }
            Files.move(idle.entry(), bin.directory().resolve("removed"), StandardCopyOption.ATOMIC_MOVE);
            return true;
        } catch (NoSuchFileException removedByAnother) {
            return true;
        }
    }

    private static List<Usage> usage(Path directory) throws IOException {
        List<Usage> all = new ArrayList<>();
        for (Path entry : Disk.list(directory)) {
            Optional<BasicFileAttributes> found = Disk.attributes(entry);
            if (found.isPresent()) {
                all.add(new Usage(entry, found.get().lastModifiedTime().toInstant(), size(entry)));
            }
        }
        all.sort(Comparator.comparing(Usage::used));
        return all;
    }

    private static long size(Path entry) throws IOException {
        try (Stream<Path> files = Files.walk(entry)) {
            return files.mapToLong(file -> Math.max(BLOCK, file.toFile().length()))
                    .sum();
        } catch (NoSuchFileException | UncheckedIOException removedByAnother) {
            return 0;
        }
    }
}
