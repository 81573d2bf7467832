package dev.loam.engine.eval;

import dev.loam.engine.address.ProviderSource;
import dev.loam.engine.cache.Once;
import dev.loam.engine.provider.Provider;
import dev.loam.engine.provider.ProviderFactory;
import dev.loam.engine.provider.ProviderSchema;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** Starts a run's providers. A process that only validated is handed to the first that wants to configure one. */
public final class ProviderSupply implements AutoCloseable {
    private final Function<ProviderSource, ProviderFactory> install;
    private final Map<ProviderSource, Once<ProviderFactory>> factories = new ConcurrentHashMap<>();
    private final Map<ProviderSource, Provider> spares = new ConcurrentHashMap<>();

    public ProviderSupply(Function<ProviderSource, ProviderFactory> install) {
        this.install = install;
    }

    public ProviderFactory factory(ProviderSource source) {
        return factories
                .computeIfAbsent(source, _ -> new Once<>(() -> install.apply(source)))
                .get();
    }

    public ProviderSchema schema(ProviderSource source) {
        return factory(source).schema();
    }

    Provider start(ProviderSource source) {
        Provider spare = spares.remove(source);
        return spare != null ? spare : factory(source).start();
    }

    void takeBack(ProviderSource source, Provider unconfigured) {
        if (spares.putIfAbsent(source, unconfigured) != null) {
            unconfigured.close();
        }
    }

    @Override
    public void close() {
        spares.values().forEach(Provider::close);
    }
}
