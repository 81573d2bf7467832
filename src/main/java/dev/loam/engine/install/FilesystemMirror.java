package dev.loam.engine.install;

import dev.loam.engine.address.ProviderSource;
import dev.loam.engine.cache.Sha256;
import dev.loam.engine.config.Version;
import dev.loam.engine.diagnostic.Cancellation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;

/** A folder of providers, packed or unpacked, as {@code tofu providers mirror} and plugin caches lay them out. */
record FilesystemMirror(Path root, ProviderStore store, Cancellation cancellation) implements ProviderOrigin {
    @Override
    public List<Version> versions(ProviderSource source) throws IOException {
        return List.copyOf(packages(source).keySet());
    }

    @Override
    public Optional<ProviderStore.Unpacked> fetch(ProviderSource source, Version version) throws IOException {
        Path found = packages(source).get(version);
        if (found == null) {
            return Optional.empty();
        }
        if (Files.isDirectory(found)) {
            return Optional.of(store.inPlace(found, cancellation));
        }
        Path zip = found.toRealPath();
        String key = Sha256.ofParts("zip", zip.toString(), Disk.stamp(zip));
        return store.fromZip(key, found.toString(), cancellation, () -> Optional.of(_ -> zip));
    }

    @Override
    public String name(ProviderSource source) {
        return "the mirror " + root;
    }

    @Override
    public String cure(ProviderSource source) {
        return "Correct its source or version in required_providers, or add it with \"tofu providers mirror " + root
                + "\", which puts it at " + source + "/" + zipPrefix(source) + "VERSION" + zipSuffix() + ".";
    }

    private SortedMap<Version, Path> packages(ProviderSource source) throws IOException {
        SortedMap<Version, Path> packages = new TreeMap<>();
        String prefix = zipPrefix(source);
        String suffix = zipSuffix();
        for (Path entry : Disk.list(directory(source))) {
            String name = entry.getFileName().toString();
            Path unpacked = entry.resolve(Platform.CURRENT.toString());
            if (name.startsWith(prefix) && name.endsWith(suffix) && name.length() > prefix.length() + suffix.length()) {
                Version.tryParse(name.substring(prefix.length(), name.length() - suffix.length()))
                        .ifPresent(version -> packages.putIfAbsent(version, entry));
            } else if (Files.isDirectory(unpacked)) {
                Version.tryParse(name).ifPresent(version -> packages.put(version, unpacked));
            }
        }
        return packages;
    }

    /** Addresses ignore case, and people copy folders such as {@code Azure/azapi} as they find them. */
    private Path directory(ProviderSource source) throws IOException {
        Path directory = root;
        for (String name : List.of(source.host(), source.namespace(), source.type())) {
            Path exact = directory.resolve(name);
            directory = Files.isDirectory(exact)
                    ? exact
                    : Disk.list(directory).stream()
                            .filter(entry -> entry.getFileName().toString().equalsIgnoreCase(name))
                            .findFirst()
                            .orElse(exact);
        }
        return directory;
    }

    private static String zipPrefix(ProviderSource source) {
        return "terraform-provider-" + source.type() + "_";
    }

    private static String zipSuffix() {
        return "_" + Platform.CURRENT + ".zip";
    }
}
