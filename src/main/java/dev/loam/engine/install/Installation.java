package dev.loam.engine.install;

import dev.loam.engine.address.ModulePath;
import dev.loam.engine.address.ProviderSource;
import dev.loam.engine.config.ModuleFetcher;
import dev.loam.engine.config.Version;
import dev.loam.engine.config.VersionConstraint;
import dev.loam.engine.provider.ProviderPackage;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** The providers and modules of one run. Each method throws a {@link DiagnosticException}, and may be called from any thread. */
public final class Installation implements ModuleFetcher {
    private final Installer.Request request;
    private final Supplier<ProviderInstaller> providers;
    private final Map<String, String> pins = new ConcurrentHashMap<>();

    Installation(Installer.Request request, Supplier<ProviderInstaller> providers) {
        this.request = request;
        this.providers = providers;
    }

    /** Obeys {@code .terraform.lock.hcl} in the working directory, then the pins, then takes the newest that fits. */
    public ProviderPackage provider(ProviderSource source, List<String> constraints) {
        String key = source.toString();
        Optional<Version> pinned = Optional.ofNullable(request.pins().get(key)).flatMap(Version::tryParse);
        try {
            ProviderPackage installed =
                    providers.get().install(source, VersionConstraint.ofProvider(constraints), pinned);
            pins.put(key, installed.version());
            return installed;
        } catch (IOException failure) {
            throw new InstallException("Cannot install provider", source + ": " + InstallException.reason(failure));
        }
    }

    @Override
    public String fetch(ModulePath module, String source, Optional<String> version) {
        throw new UnsupportedOperationException();
    }

    /** What was chosen, to be handed to the next run. */
    public Map<String, String> pins() {
        return new TreeMap<>(pins);
    }
}
