package dev.loam.engine.install;

import dev.loam.engine.address.ProviderSource;
import dev.loam.engine.cache.Sha256;
import dev.loam.engine.config.Version;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** A server of the provider network mirror protocol. It has hashes but no signatures. */
record NetworkMirror(URI base, Fetching fetching) implements ProviderOrigin {
    @Override
    public List<Version> versions(ProviderSource source) {
        return get(source, "index").stream()
                .flatMap(index -> index.json().path("versions").propertyStream())
                .flatMap(entry -> Version.tryParse(entry.getKey()).stream())
                .toList();
    }

    @Override
    public Optional<ProviderStore.Unpacked> fetch(ProviderSource source, Version version) throws IOException {
        String name = source + " " + version;
        String key = Sha256.ofParts("mirror", base.toString(), name, Platform.CURRENT.toString(), token().orElse(""));
        return fetching.providers()
                .fromZip(
                        key,
                        name,
                        fetching.cancellation(),
                        () -> get(source, version.toString())
                                .map(release -> new Downloads.Document(
                                        release.uri(),
                                        release.json().path("archives").path(Platform.CURRENT.toString()),
                                        Optional.empty()))
                                .filter(archive -> archive.json().isObject())
                                .map(archive -> delivery(name, archive)));
    }

    @Override
    public String name(ProviderSource source) {
        return "the mirror " + Urls.shown(base);
    }

    @Override
    public String cure(ProviderSource source) {
        return "Correct its source or version in required_providers, or have it added to the mirror.";
    }

    private ProviderStore.Delivery delivery(String name, Downloads.Document archive) {
        URI zip = archive.link("url");
        List<String> hashes = archive.json()
                .path("hashes")
                .valueStream()
                .map(hash -> hash.asText())
                .toList();
        // A password in the mirror's address is the administrator's, and guards the whole server.
        Optional<String> password =
                Urls.authorization(base).filter(_ -> Urls.origin(zip).equals(Urls.origin(base)));
        return new ProviderStore.Delivery() {
            @Override
            public Path zip(Path scratch) {
                return fetching.providerZip(zip, password, scratch);
            }

            @Override
            public void checkContents(ProviderStore.Unpacked unpacked) {
                if (!hashes.isEmpty() && !unpacked.matchesAny(hashes)) {
                    throw ProviderRegistry.refused(name, "it matches none of the hashes that the mirror lists");
                }
            }
        };
    }

    private Optional<Downloads.Document> get(ProviderSource source, String document) {
        return fetching.downloads().json(Urls.resolve(base, "./" + source + "/" + document + ".json"), token());
    }

    private Optional<String> token() {
        return fetching.credentials().bearer(Urls.host(base) + ":" + Urls.port(base));
    }
}
