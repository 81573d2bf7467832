package dev.loam.engine.install;

import dev.loam.engine.cache.Sha256;
import dev.loam.engine.diagnostic.Cancellation;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Unpacks providers into the cache, and works out each one's hashes once. */
final class ProviderStore {
    /** @param zipHash the {@code zh:} hash, unless it came unpacked */
    record Unpacked(Path directory, String digest, Optional<String> zipHash) {
        boolean matchesAny(Collection<String> hashes) {
            return hashes.contains(digest) || zipHash.filter(hashes::contains).isPresent();
        }
    }

    /** Brings a zip, and says whether to trust it before anything is unpacked and again before anything is kept. */
    interface Delivery {
        Path zip(Path scratch) throws IOException;

        default void checkZip(String sha256) {}

        default void checkContents(Unpacked unpacked) {}
    }

    private final Cache cache;
    private final Limits limits;

    ProviderStore(Cache cache, Limits limits) {
        this.cache = cache;
        this.limits = limits;
    }

    /** A directory that stays where it is. */
    Unpacked inPlace(Path directory, Cancellation cancellation) throws IOException {
        Path real = directory.toRealPath();
        SortedMap<String, Path> files = files(real);
        List<String> parts = new ArrayList<>(List.of("directory", real.toString()));
        for (Map.Entry<String, Path> file : files.entrySet()) {
            parts.add(file.getKey());
            parts.add(Disk.stamp(file.getValue().toRealPath()));
        }
        String key = Sha256.ofParts(parts.toArray(String[]::new));
        String digest = cache.alone(key, cancellation, () -> {
            Optional<String> known = cache.note(key);
            if (known.isPresent()) {
                return known.get();
            }
            String computed = digest(files);
            cache.putNote(key, computed);
            return computed;
        });
        return new Unpacked(real, digest, Optional.empty());
    }

    /** @param key covers where the zip comes from and the credential that it takes */
    Optional<Unpacked> fromZip(String key, String name, Cancellation cancellation, Cache.Work<Optional<Delivery>> order)
            throws IOException {
        return cache.alone(key, cancellation, () -> {
            Optional<Unpacked> known = find(key);
            if (known.isPresent()) {
                return known;
            }
            Optional<Delivery> offered = order.run();
            if (offered.isEmpty()) {
                return Optional.empty();
            }
            Delivery delivery = offered.get();
            try (Cache.Scratch scratch = cache.scratch()) {
                Path zip = delivery.zip(scratch.directory());
                String sha256 = Sha256.of(zip);
                delivery.checkZip(sha256);
                Path directory = Files.createDirectory(scratch.directory().resolve("package"));
                ProviderZip.unpack(zip, directory, name, limits, cancellation);
                Unpacked unpacked = new Unpacked(directory, digest(files(directory)), Optional.of("zh:" + sha256));
                delivery.checkContents(unpacked);
                Path kept = cache.put(entryName(unpacked.digest()), directory);
                cache.putNote(key, unpacked.digest() + " zh:" + sha256);
                return Optional.of(new Unpacked(kept, unpacked.digest(), unpacked.zipHash()));
            }
        });
    }

    private Optional<Unpacked> find(String key) throws IOException {
        Optional<String> note = cache.note(key);
        if (note.isEmpty()) {
            return Optional.empty();
        }
        String[] hashes = note.get().split(" ");
        return cache.find(entryName(hashes[0]))
                .map(directory -> new Unpacked(directory, hashes[0], Optional.of(hashes[1])));
    }

    private static String entryName(String digest) {
        return "provider-" + HexFormat.of().formatHex(Base64.getDecoder().decode(digest.substring("h1:".length())));
    }

    private static SortedMap<String, Path> files(Path directory) throws IOException {
        SortedMap<String, Path> files = new TreeMap<>();
        try (Stream<Path> all = Files.walk(directory, FileVisitOption.FOLLOW_LINKS)) {
            all.filter(Files::isRegularFile)
                    .forEach(file -> files.put(directory.relativize(file).toString(), file));
        } catch (UncheckedIOException failure) {
            throw new IOException(failure);
        }
        return files;
    }

    private static String digest(SortedMap<String, Path> files) throws IOException {
        StringBuilder lines = new StringBuilder();
        for (Map.Entry<String, Path> file : files.entrySet()) {
            lines.append(Sha256.of(file.getValue()))
                    .append("  ")
                    .append(file.getKey())
                    .append('\n');
        }
        return "h1:"
                + Base64.getEncoder()
                        .encodeToString(Sha256.start().digest(lines.toString().getBytes(StandardCharsets.UTF_8)));
    }
}
