package dev.loam.engine.config;

import dev.loam.engine.hcl.Expression;
import java.util.List;

/**
 * @param ignoreChanges the root of each traversal is an attribute of the resource
 * @param replaceTriggeredBy in native form; each is a managed resource, an instance or an attribute, indexed by constants,
 *     {@code count.index} or {@code each.key} only
 */
public record Lifecycle(
        boolean createBeforeDestroy,
        boolean preventDestroy,
        List<Expression.Traversal> ignoreChanges,
        boolean ignoreAllChanges,
        List<Expression> replaceTriggeredBy,
        List<Condition> preconditions,
        List<Condition> postconditions) {}
