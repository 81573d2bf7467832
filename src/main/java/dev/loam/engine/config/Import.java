package dev.loam.engine.config;

import dev.loam.engine.address.ResourceBlock;
import dev.loam.engine.diagnostic.SourceRange;
import dev.loam.engine.hcl.Expression;
import java.util.Optional;

/**
 * @param to in native form: a traversal in which any instance key may be an expression
 * @param block the resource block that {@code to} names, known to be declared
 */
public record Import(
        Expression to, ResourceBlock block, Expression id, Optional<Expression> forEach, SourceRange range) {}
