package dev.loam.engine.plugin;

import dev.loam.engine.diagnostic.Cancellation;
import dev.loam.engine.process.Children;
import dev.loam.engine.provider.ProviderFactory;
import dev.loam.engine.provider.ProviderPackage;
import java.nio.file.Path;

/** Runs provider packages over plugin protocols 5 and 6. One serves the whole process and holds its caches. */
public final class Plugins implements AutoCloseable {
    /** @param mutualTls whether only the run that started a provider can call it */
    public Plugins(Path cacheDirectory, boolean mutualTls) {}

    /**
     * @param memoryScope runs that pass the same text may reuse each other's Validate and Upgrade answers, so it must stand
     *     for one Stack with one environment
     */
    public ProviderFactory factory(
            ProviderPackage unpacked, Children children, String memoryScope, Cancellation cancellation) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void close() {}
}
