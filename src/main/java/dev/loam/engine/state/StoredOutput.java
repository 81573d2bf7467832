package dev.loam.engine.state;

import dev.loam.engine.value.Value;
import java.util.Optional;

/** @param value without marks, known, and not null */
public record StoredOutput(Value value, boolean sensitive, Optional<String> deprecation) {}
