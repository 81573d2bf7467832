package dev.loam.engine.config;

import dev.loam.engine.diagnostic.SourceRange;
import dev.loam.engine.hcl.Body;
import dev.loam.engine.hcl.Expression;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * @param arguments known to name variables of the module, and to cover the required ones
 * @param providers by the name inside the module; empty if the call has no such argument
 */
public record ModuleCall(
        String name,
        Expression source,
        Optional<Expression> version,
        Map<String, Body.Attribute> arguments,
        Repetition repetition,
        Map<ProviderName, ProviderReference> providers,
        List<Expression.Traversal> dependsOn,
        SourceRange range) {}
