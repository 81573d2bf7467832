package dev.loam.engine.install;

import dev.loam.engine.address.ModulePath;
import dev.loam.engine.address.ProviderSource;
import dev.loam.engine.config.ModuleFetcher;
import dev.loam.engine.provider.ProviderPackage;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The providers and modules of one run. Each method throws a {@link DiagnosticException}, and may be called from any thread. */
public final class Installation implements ModuleFetcher {
    /** Obeys {@code .terraform.lock.hcl} in the working directory, then the pins, then takes the newest that fits. */
    public ProviderPackage provider(ProviderSource source, List<String> constraints) {
        throw new UnsupportedOperationException();
    }

    @Override
    public String fetch(ModulePath module, String source, Optional<String> version) {
        throw new UnsupportedOperationException();
    }

    /** What was chosen, to be handed to the next run. */
    public Map<String, String> pins() {
        throw new UnsupportedOperationException();
    }
}
