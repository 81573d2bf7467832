package dev.loam.engine.config;

import dev.loam.engine.hcl.Expression;

/** A validation, a pre- or postcondition, or an assertion. */
public record Condition(Expression condition, Expression errorMessage) {}
