package dev.loam.engine.provider;

/** One provider package, as one run may use it. Both methods throw a {@link DiagnosticException} if it does not start. */
public interface ProviderFactory {
    ProviderSchema schema();

    /** A provider that nobody else has, not yet configured. */
    Provider start();
}
