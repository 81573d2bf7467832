package dev.loam.engine.install;

import dev.loam.engine.address.ProviderSource;
import dev.loam.engine.config.Version;
import dev.loam.engine.config.VersionConstraint;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.provider.ProviderPackage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** Chooses a provider's version, and has its origin bring it. */
record ProviderInstaller(ProviderOrigin origin) {
    ProviderPackage install(ProviderSource source, VersionConstraint constraint, Optional<Version> pinned)
            throws IOException {
        Optional<Version> kept = pinned.filter(constraint::allows);
        Version version = kept.isPresent() ? kept.get() : newest(source, constraint);
        ProviderStore.Unpacked unpacked = origin.fetch(source, version)
                .orElseThrow(() -> new InstallException(
                        "Provider not available",
                        source + " " + version + " for " + Platform.CURRENT + " is not in " + origin.name(source) + ". "
                                + (kept.isPresent()
                                        ? "That version was chosen earlier, and stays until an upgrade is asked for. "
                                        : "")
                                + origin.cure(source)));
        return new ProviderPackage(
                source,
                version.toString(),
                unpacked.directory(),
                executable(source, unpacked.directory()),
                unpacked.digest());
    }

    private Version newest(ProviderSource source, VersionConstraint constraint) throws IOException {
        List<Version> versions = origin.versions(source);
        if (versions.isEmpty()) {
            throw new InstallException(
                    "Provider not found", source + " is not in " + origin.name(source) + ". " + origin.cure(source));
        }
        return constraint
                .newest(versions)
                .orElseThrow(() -> new InstallException(
                        "No provider version fits",
                        "No version of " + source + " in " + origin.name(source) + " fits \"" + constraint
                                + "\". The newest are "
                                + versions.stream()
                                        .sorted(Comparator.reverseOrder())
                                        .limit(5)
                                        .map(Version::toString)
                                        .collect(Collectors.joining(", "))
                                + ". " + origin.cure(source)));
    }

    private static Path executable(ProviderSource source, Path directory) throws IOException {
        String wanted = "terraform-provider-" + source.type();
        for (Path file : Disk.list(directory)) {
            String name = file.getFileName().toString();
            if ((name.equals(wanted) || name.startsWith(wanted + "_") || name.startsWith(wanted + "."))
                    && Files.isRegularFile(file)) {
                return file.toRealPath();
            }
        }
        throw Diagnostic.error(
                        "Invalid provider package",
                        "The package of " + source + " has no program named " + wanted + ".")
                .exception();
    }
}
