package dev.loam.engine.install;

import dev.loam.engine.config.Version;
import dev.loam.engine.config.VersionConstraint;
import java.net.URI;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** One module in a registry. */
record ModuleRegistry(Registries registries, ModuleAddress.Registry address) {
    Version newest(VersionConstraint constraint) {
        Set<Version> versions = versions();
        return constraint.newest(versions).orElseThrow(() -> noVersion(constraint, versions));
    }

    ModuleAddress location(Version version) {
        Downloads.Document download = get(version + "/download").orElseThrow(() -> noVersion(version, versions()));
        return located(
                download.uri(),
                Optional.ofNullable(download.json().path("location").textValue())
                        .filter(location -> !location.isEmpty())
                        .or(download::terraformGet)
                        .orElseThrow(() -> Downloads.invalid(download.uri(), "does not say where the module is")));
    }

    /** Reads an address that a server gave. Only its start is resolved, because a {@code //} further on must stay. */
    static ModuleAddress located(URI answeredAt, String location) {
        Matcher relative = Pattern.compile("(?s)(/|(?:\\.\\.?/)+)(.*)").matcher(location);
        return ModuleAddress.parse(
                relative.matches() ? Urls.resolve(answeredAt, relative.group(1)) + relative.group(2) : location);
    }

    private Set<Version> versions() {
        Set<Version> versions = get("versions").stream()
                .flatMap(document ->
                        document.json().path("modules").path(0).path("versions").valueStream())
                .flatMap(entry -> Version.tryParse(entry.path("version").asText()).stream())
                .collect(Collectors.toSet());
        if (versions.isEmpty()) {
            throw new InstallException(
                    "Module not found",
                    address.module() + " is not in the registry " + address.host()
                            + ". Correct the source, or give a token if it is private.");
        }
        return versions;
    }

    private Optional<Downloads.Document> get(String path) {
        return registries.get(address.host(), "modules.v1", address.module() + "/" + path);
    }

    private InstallException noVersion(Object wanted, Set<Version> versions) {
        return new InstallException(
                "No module version fits",
                "No version of " + address.module() + " in the registry " + address.host() + " fits \"" + wanted
                        + "\". " + ProviderInstaller.offered(versions).strip());
    }
}
