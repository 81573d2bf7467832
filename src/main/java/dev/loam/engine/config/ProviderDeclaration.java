package dev.loam.engine.config;

import dev.loam.engine.diagnostic.SourceRange;
import dev.loam.engine.hcl.Body;
import dev.loam.engine.hcl.Expression;
import java.util.Optional;

/**
 * @param body without the meta-arguments
 * @param isEmpty whether that body has nothing in it
 * @param forEach known to need only variables and locals that are known before planning
 */
public record ProviderDeclaration(
        ProviderName name,
        Body body,
        boolean isEmpty,
        Optional<Expression> forEach,
        Optional<String> version,
        SourceRange range) {}
