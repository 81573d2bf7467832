package dev.loam.engine.run;

import dev.loam.engine.address.ProviderSource;
import dev.loam.engine.install.Installer;
import dev.loam.engine.process.Launcher;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Predicate;

/** The engine as a library. One serves the whole process, and holds what may be kept between runs. */
public final class Engine implements AutoCloseable {
    /**
     * @param shared whether runs belong to different tenants, as in the operator: mutual TLS and confined sources
     * @param allowsProvider what the administrator lets run
     */
    public record Settings(
            Path cacheDirectory,
            Optional<String> providerMirror,
            Launcher launcher,
            boolean shared,
            Predicate<ProviderSource> allowsProvider,
            boolean allowsLocalExec) {}

    public Engine(Settings settings) {}

    public Installer installer() {
        throw new UnsupportedOperationException();
    }

    /**
     * Loads the configuration, installs what it needs and validates it. Throws {@link InstallException} if a provider or module
     * could not be had this time, and a plain {@link DiagnosticException} for what only a person can mend.
     */
    public Run open(RunInputs inputs) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void close() {}
}
