package dev.loam.engine.config;

import dev.loam.engine.diagnostic.SourceRange;
import dev.loam.engine.hcl.Expression;
import java.util.Optional;

/** {@code name.alias[key]}. */
public record ProviderReference(ProviderName name, Optional<Expression> key, SourceRange range) {}
