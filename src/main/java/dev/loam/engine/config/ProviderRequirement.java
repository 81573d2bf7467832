package dev.loam.engine.config;

import dev.loam.engine.address.ProviderSource;
import dev.loam.engine.diagnostic.SourceRange;
import java.util.Optional;
import java.util.Set;

public record ProviderRequirement(
        ProviderSource source, Optional<String> version, Set<String> configurationAliases, SourceRange range) {}
