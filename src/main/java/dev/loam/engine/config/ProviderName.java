package dev.loam.engine.config;

import java.util.Optional;

/** A provider block as one module calls it. */
public record ProviderName(String localName, Optional<String> alias) {
    @Override
    public String toString() {
        return localName + alias.map(name -> "." + name).orElse("");
    }
}
