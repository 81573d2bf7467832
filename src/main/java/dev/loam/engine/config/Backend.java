package dev.loam.engine.config;

import dev.loam.engine.diagnostic.SourceRange;
import dev.loam.engine.value.Value;
import java.util.Map;

/** A {@code backend} block. Loam stores state itself; it reads this only to avoid starting from nothing by accident. */
public record Backend(String type, Map<String, Value> arguments, SourceRange range) {}
