package dev.loam.engine.install;

import dev.loam.engine.cache.Once;
import java.net.URI;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** Finds a registry's services by discovery, once in a run, and calls them with the registry's token. */
final class Registries {
    private final Fetching fetching;
    private final Map<String, Once<Downloads.Document>> discovered = new ConcurrentHashMap<>();

    Registries(Fetching fetching) {
        this.fetching = fetching;
    }

    /** @param service {@code providers.v1} or {@code modules.v1} */
    Optional<Downloads.Document> get(String host, String service, String path) {
        Downloads.Document services = discovered
                .computeIfAbsent(host, _ -> new Once<>(() -> discover(host)))
                .get();
        if (!services.json().hasNonNull(service)) {
            throw new InstallException(
                    "Not a registry", host + " does not offer the service " + service + ". Check the source address.");
        }
        URI uri = Urls.resolve(Urls.directory(services.link(service)), path);
        return fetching.downloads()
                .json(uri, fetching.credentials().bearer(host).filter(_ -> Urls.isSecure(uri)));
    }

    private Downloads.Document discover(String host) {
        return fetching.downloads()
                .json(
                        Urls.parse("https://" + host + "/.well-known/terraform.json"),
                        fetching.credentials().bearer(host))
                .orElseThrow(() -> new InstallException(
                        "Not a registry", host + " has no /.well-known/terraform.json. Check the source address."));
    }
}
