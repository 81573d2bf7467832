package dev.loam.engine.config;

import dev.loam.engine.address.ModulePath;
import java.util.Optional;

public interface ModuleFetcher {
    /**
     * Puts a module whose source is not a local path under {@code .terraform/modules}, as tofu lays it out, or throws a
     * {@link DiagnosticException}.
     *
     * @return the module's directory, relative to the working directory
     */
    String fetch(ModulePath module, String source, Optional<String> version);
}
