package dev.loam.engine.config;

import dev.loam.engine.diagnostic.SourceRange;
import dev.loam.engine.hcl.Expression;

public record Local(String name, Expression expression, SourceRange range) {}
