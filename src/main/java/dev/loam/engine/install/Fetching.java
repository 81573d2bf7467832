package dev.loam.engine.install;

import dev.loam.engine.cache.Once;
import dev.loam.engine.diagnostic.Cancellation;
import java.net.URI;
import java.nio.file.Path;
import java.util.Optional;

/** What the process shares, together with one run's credentials and cancellation. */
record Fetching(
        Installer.Settings settings,
        Cache cache,
        Once<TreeStore> treeStore,
        Once<Http> http,
        Credentials credentials,
        Cancellation cancellation) {
    Limits limits() {
        return settings.limits();
    }

    TreeStore trees() {
        return treeStore.get();
    }

    ProviderStore providers() {
        return new ProviderStore(cache, limits());
    }

    Downloads downloads() {
        return new Downloads(http.get(), cancellation);
    }

    Path providerZip(URI uri, Optional<String> authorization, Path scratch) {
        return downloads().file(uri, authorization, scratch.resolve("package.zip"), limits().providerSize());
    }
}
