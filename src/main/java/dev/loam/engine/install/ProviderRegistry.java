package dev.loam.engine.install;

import dev.loam.engine.address.ProviderSource;
import dev.loam.engine.cache.Sha256;
import dev.loam.engine.config.Version;
import dev.loam.engine.diagnostic.Diagnostic;
import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The registry that a provider's address names. A package must be in a list of checksums that its publisher signed. */
record ProviderRegistry(Fetching fetching, Registries registries) implements ProviderOrigin {
    @Override
    public List<Version> versions(ProviderSource source) {
        return get(source, "versions").stream()
                .flatMap(document -> document.json().path("versions").valueStream())
                .flatMap(entry -> Version.tryParse(entry.path("version").asText()).stream())
                .toList();
    }

    @Override
    public Optional<ProviderStore.Unpacked> fetch(ProviderSource source, Version version) throws IOException {
        String name = source + " " + version;
        String key = Sha256.ofParts(
                "registry",
                name,
                Platform.CURRENT.toString(),
                fetching.credentials().bearer(source.host()).orElse(""));
        return fetching.providers()
                .fromZip(
                        key,
                        name,
                        fetching.cancellation(),
                        () -> get(
                                        source,
                                        version + "/download/" + Platform.CURRENT.os() + "/" + Platform.CURRENT.arch())
                                .map(release -> delivery(source, name, release)));
    }

    @Override
    public String name(ProviderSource source) {
        return "the registry " + source.host();
    }

    @Override
    public String cure(ProviderSource source) {
        return "Correct its source or version in required_providers"
                + (source.namespace().equals("hashicorp")
                        ? "; a provider that is not declared there is looked for under hashicorp/."
                        : ", or give a token if it is private.");
    }

    private Optional<Downloads.Document> get(ProviderSource source, String path) {
        return registries.get(source.host(), "providers.v1", source.namespace() + "/" + source.type() + "/" + path);
    }

    private ProviderStore.Delivery delivery(ProviderSource source, String name, Downloads.Document release) {
        checkUsable(name, release);
        String expected = release.text("shasum").toLowerCase(Locale.ROOT);
        checkSigned(source, name, release, expected);
        URI zip = release.link("download_url");
        return new ProviderStore.Delivery() {
            @Override
            public Path zip(Path scratch) {
                return fetching.providerZip(zip, Optional.empty(), scratch);
            }

            @Override
            public void checkZip(String sha256) {
                if (!sha256.equals(expected)) {
                    throw refused(name, "its checksum is not the one that its publisher lists");
                }
            }
        };
    }

    private static void checkUsable(String name, Downloads.Document release) {
        if (!new Platform(release.text("os"), release.text("arch")).equals(Platform.CURRENT)) {
            throw Downloads.invalid(release.uri(), "is for another platform than " + Platform.CURRENT);
        }
        List<String> protocols = release.json()
                .path("protocols")
                .valueStream()
                .map(protocol -> protocol.asText())
                .toList();
        if (!protocols.isEmpty() && protocols.stream().noneMatch(protocol -> protocol.matches("[56](\\..*)?"))) {
            throw Diagnostic.error(
                            "Incompatible provider",
                            name
                                    + " speaks neither plugin protocol 5 nor 6. Choose another version in required_providers.")
                    .exception();
        }
    }

    private void checkSigned(ProviderSource source, String name, Downloads.Document release, String sha256) {
        byte[] sums = fetching.downloads().bytes(release.link("shasums_url"));
        String filename = release.text("filename");
        if (new String(sums, StandardCharsets.UTF_8)
                .lines()
                .map(line -> line.strip().split("\\s+\\*?", 2))
                .noneMatch(line -> line.length == 2 && line[0].equalsIgnoreCase(sha256) && line[1].equals(filename))) {
            throw refused(name, "its checksum is not in its publisher's list");
        }
        List<String> keys = release.json()
                .path("signing_keys")
                .path("gpg_public_keys")
                .valueStream()
                .map(key -> key.path("ascii_armor").asText())
                .toList();
        // The OpenTofu registry lacks many publishers' keys, and vouches for those packages itself.
        if (keys.isEmpty() && source.host().equals(ProviderSource.DEFAULT_HOST)) {
            return;
        }
        if (!Signatures.verify(sums, fetching.downloads().bytes(release.link("shasums_signature_url")), keys)) {
            throw refused(name, "the signature on its checksums is not valid for any key that the registry lists");
        }
    }

    static InstallException refused(String name, String why) {
        return new InstallException(
                "Provider package refused",
                name + " was not installed: " + why + ". It is damaged or was tampered with.");
    }
}
