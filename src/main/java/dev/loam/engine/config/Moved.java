package dev.loam.engine.config;

import dev.loam.engine.address.Target;
import dev.loam.engine.diagnostic.SourceRange;

/** Both ends are relative to the module that holds the block, and both are modules or both resources. */
public record Moved(Target from, Target to, SourceRange range) {}
