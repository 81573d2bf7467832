package dev.loam.engine.config;

import dev.loam.engine.diagnostic.SourceRange;
import dev.loam.engine.hcl.Expression;
import java.util.List;
import java.util.Optional;

public record Output(
        String name,
        Expression expression,
        boolean sensitive,
        boolean ephemeral,
        Optional<String> description,
        Optional<String> deprecation,
        List<Expression.Traversal> dependsOn,
        List<Condition> preconditions,
        SourceRange range) {}
