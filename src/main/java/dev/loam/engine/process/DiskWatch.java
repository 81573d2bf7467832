package dev.loam.engine.process;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Ends the runs whose folders hold too much. Measuring a folder is slow, so it does that only when the disk has filled by a
 * part of the limit, and every few seconds for the runs that last.
 */
final class DiskWatch implements Census.Watch {
    private static final int PARTS_OF_LIMIT = 16;
    private static final int LOOKS_BETWEEN_ROUNDS = 100;

    private final long bytes;
    private final long files;
    private final Set<Children> beingMeasured = ConcurrentHashMap.newKeySet();
    private Set<Children> atLastRound = Set.of();
    private final long[] lastFree = new long[2];
    private long filled;
    private long looks;

    DiskWatch(long bytes, long files) {
        this.bytes = bytes;
        this.files = files;
    }

    @Override
    public void look(Map<Long, Children> runs) {
        Set<Children> present = Set.copyOf(runs.values());
        present.stream().findAny().ifPresent(this::noteFreeSpace);
        if (filled > bytes / PARTS_OF_LIMIT) {
            filled = 0;
            present.forEach(this::measureSoon);
        } else if (++looks % LOOKS_BETWEEN_ROUNDS == 0) {
            present.stream().filter(atLastRound::contains).forEach(this::measureSoon);
            atLastRound = present;
        }
    }

    /** All runs have their own folders on one volume and their temporary ones on one, which may be the same. */
    private void noteFreeSpace(Children run) {
        List<Path> folders = run.folders();
        long most = 0;
        for (int volume = 0; volume < lastFree.length && !folders.isEmpty(); volume++) {
            long free = (volume == 0 ? folders.getFirst() : folders.getLast())
                    .toFile()
                    .getFreeSpace();
            if (free > 0) {
                most = Math.max(most, lastFree[volume] - free);
                lastFree[volume] = free;
            }
        }
        filled += most;
    }

    private void measureSoon(Children run) {
        if (beingMeasured.add(run)) {
            Attendants.THREADS.execute(() -> {
                try {
                    measure(run);
                } finally {
                    beingMeasured.remove(run);
                }
            });
        }
    }

    private void measure(Children run) {
        Tally tally = new Tally();
        try {
            for (Path folder : run.folders()) {
                Files.walkFileTree(folder, tally);
            }
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
        if (tally.isPastLimit()) {
            run.context().tenant().filledDisk();
            run.refuse("The run's folders held more than the limit of %s."
                    .formatted(tally.entries > files ? files + " files" : (bytes >> 20) + " MiB"));
        }
    }

    /** Files come and go while it counts, so it passes over what it cannot read. */
    private final class Tally extends SimpleFileVisitor<Path> {
        long size;
        long entries;

        boolean isPastLimit() {
            return size > bytes || entries > files;
        }

        @Override
        public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
            size += attributes.size();
            entries++;
            return isPastLimit() ? FileVisitResult.TERMINATE : FileVisitResult.CONTINUE;
        }

        @Override
        public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
            return visitFile(folder, attributes);
        }

        @Override
        public FileVisitResult visitFileFailed(Path file, IOException failure) {
            return FileVisitResult.CONTINUE;
        }

        @Override
        public FileVisitResult postVisitDirectory(Path folder, @Nullable IOException failure) {
            return FileVisitResult.CONTINUE;
        }
    }
}
