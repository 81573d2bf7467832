package dev.loam.engine.install;

import dev.loam.engine.address.ProviderSource;
import dev.loam.engine.config.Version;
import dev.loam.engine.config.VersionConstraint;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.provider.ProviderPackage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * Chooses a provider's version, has its origin bring it, and holds it to the lock file.
 *
 * @param nearby packages that save a download if the lock file vouches for them
 */
record ProviderInstaller(ProviderOrigin origin, Optional<ProviderOrigin> nearby, LockFile lockFile) {
    ProviderPackage install(ProviderSource source, VersionConstraint constraint, Optional<Version> pinned)
            throws IOException {
        Optional<LockFile.Entry> locked = lockFile.of(source);
        if (locked.isPresent()
                && !constraint.allows(locked.get().version())
                && !constraint.toString().isEmpty()) {
            throw Diagnostic.error(
                            locked.get().range(),
                            "Locked provider version does not fit",
                            LockFile.NAME + " holds " + source + " at "
                                    + locked.get().version() + ", but the configuration asks for \"" + constraint
                                    + "\". Update the lock file with \"tofu init -upgrade\".")
                    .exception();
        }
        Optional<Version> kept = pinned.filter(constraint::allows);
        Optional<Version> given =
                locked.map(LockFile.Entry::version).or(() -> kept).or(constraint::exact);
        Version version = given.isPresent() ? given.get() : newest(source, constraint);
        Optional<ProviderStore.Unpacked> found = Optional.empty();
        if (nearby.isPresent() && locked.isPresent()) {
            found = nearby.get()
                    .fetch(source, version)
                    .filter(held -> held.matchesAny(locked.get().hashes()));
        }
        if (found.isEmpty()) {
            found = origin.fetch(source, version);
        }
        if (found.isEmpty()) {
            String why = locked.isPresent()
                    ? LockFile.NAME + " asks for that version. "
                    : kept.isPresent() && constraint.exact().isEmpty()
                            ? "That version was chosen earlier, and stays until an upgrade is asked for. "
                            : "";
            throw new InstallException(
                    "Provider not available",
                    source + " " + version + " for " + Platform.CURRENT + " is not in " + origin.name(source) + ". "
                            + why + offered(versions(source)) + origin.cure(source));
        }
        ProviderStore.Unpacked unpacked = found.get();
        locked.ifPresent(entry -> checkHashes(source, entry, unpacked));
        return new ProviderPackage(
                source,
                version.toString(),
                unpacked.directory(),
                executable(source, unpacked.directory()),
                unpacked.digest());
    }

    private Version newest(ProviderSource source, VersionConstraint constraint) throws IOException {
        List<Version> versions = versions(source);
        return constraint
                .newest(versions)
                .orElseThrow(() -> new InstallException(
                        "No provider version fits",
                        "No version of " + source + " in " + origin.name(source) + " fits \"" + constraint + "\". "
                                + offered(versions) + origin.cure(source)));
    }

    private List<Version> versions(ProviderSource source) throws IOException {
        List<Version> versions = origin.versions(source);
        if (versions.isEmpty()) {
            throw new InstallException(
                    "Provider not found", source + " is not in " + origin.name(source) + ". " + origin.cure(source));
        }
        return versions;
    }

    static String offered(Collection<Version> versions) {
        return "The newest there: "
                + versions.stream()
                        .sorted(Comparator.reverseOrder())
                        .limit(5)
                        .map(Version::toString)
                        .collect(Collectors.joining(", "))
                + ". ";
    }

    private static void checkHashes(ProviderSource source, LockFile.Entry entry, ProviderStore.Unpacked unpacked) {
        if (!entry.hashes().isEmpty() && !unpacked.matchesAny(entry.hashes())) {
            throw Diagnostic.error(
                            entry.range(),
                            "Provider does not match the lock file",
                            "The package of " + source + " " + entry.version() + " has the hash " + unpacked.digest()
                                    + ", which " + LockFile.NAME
                                    + " does not list. If the lock file was made on another platform or from another mirror, add this one with \"tofu providers lock -platform="
                                    + Platform.CURRENT + "\". Otherwise the package has been changed.")
                    .exception();
        }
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
