package dev.loam.engine.provider;

import dev.loam.engine.address.ProviderSource;
import java.nio.file.Path;

/**
 * An unpacked provider.
 *
 * @param digest the {@code h1:} hash of the directory
 */
public record ProviderPackage(ProviderSource source, String version, Path directory, Path executable, String digest) {}
