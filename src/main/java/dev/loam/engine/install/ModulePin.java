package dev.loam.engine.install;

import dev.loam.engine.cache.Sha256;
import dev.loam.engine.config.Version;
import dev.loam.engine.config.VersionConstraint;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a module's address led to, so that later runs get the same files.
 *
 * @param source a digest of the address, which may hold a password
 * @param version empty unless it came from a registry
 * @param commit empty unless it came from Git
 * @param digest that of the package's {@link FileTree}
 * @param directory the module's place in the package
 */
record ModulePin(String source, String version, String commit, String digest, String directory) {
    static String sourceDigest(String source) {
        return Sha256.ofParts(source).substring(0, 16);
    }

    static Optional<ModulePin> parse(@Nullable String text) {
        String[] parts = Objects.requireNonNullElse(text, "").split(",", 5);
        return parts.length == 5 && parts[3].matches("[0-9a-f]{64}")
                ? Optional.of(new ModulePin(
                        parts[1], parts[0], parts[2], parts[3], TreePath.clean(parts[4], "a module's pin")))
                : Optional.empty();
    }

    /** Whether the call still asks for what this pin was made for. */
    boolean fits(String address, Optional<String> constraint) {
        return source.equals(sourceDigest(address))
                && constraint
                        .map(text -> Version.tryParse(version)
                                .filter(VersionConstraint.ofModule(text)::allows)
                                .isPresent())
                        .orElse(true);
    }

    @Override
    public String toString() {
        return String.join(",", version, source, commit, digest, directory);
    }
}
