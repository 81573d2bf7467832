package dev.loam.engine.plan;

import dev.loam.engine.value.Value;

/**
 * @param action a no-op, create, update or delete
 * @param before with the sensitive mark if the stored output is sensitive
 * @param after with its marks, and the sensitive mark if the output is declared so
 */
public record OutputChange(String name, Action action, Value before, Value after) {}
