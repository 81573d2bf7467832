package dev.loam.engine.config;

import dev.loam.engine.diagnostic.Diagnostics;
import dev.loam.engine.diagnostic.SourceRange;
import dev.loam.engine.hcl.Body;
import dev.loam.engine.hcl.BodySchema;
import dev.loam.engine.hcl.Expression;
import dev.loam.engine.hcl.Expressions;
import dev.loam.engine.hcl.Hcl;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What several kinds of block have in common. */
final class MetaArguments {
    private static final BodySchema CONDITION = BodySchema.of().requiring("condition", "error_message");

    private MetaArguments() {}

    static void checkName(String name, String what, SourceRange range, Diagnostics diagnostics) {
        if (!Hcl.isIdentifier(name)) {
            diagnostics.error(
                    range,
                    "Invalid " + what,
                    "A name starts with a letter or an underscore, and goes on with letters, digits, underscores and dashes.");
        }
    }

    /** The second name of a reference such as {@code var.size}; empty text if there is none. */
    static String secondName(Expression.Traversal traversal) {
        return !traversal.steps().isEmpty() && traversal.steps().getFirst() instanceof Expression.Step.Attribute step
                ? step.name()
                : "";
    }

    static boolean isInstanceKey(Expression.Traversal traversal) {
        return Set.of("count.index", "each.key").contains(traversal.root() + "." + secondName(traversal));
    }

    static Repetition repetition(Arguments arguments, Optional<Expression> enabled) {
        List<Repetition> given = new ArrayList<>();
        arguments.expression("count").ifPresent(count -> given.add(new Repetition.Count(count)));
        arguments.expression("for_each").ifPresent(forEach -> given.add(new Repetition.ForEach(forEach)));
        enabled.ifPresent(condition -> given.add(new Repetition.Enabled(condition)));
        // Where an override file adds a second, the first in this order wins.
        if (given.stream()
                        .map(each ->
                                each.argument().orElseThrow().range().file().name())
                        .distinct()
                        .count()
                < given.size()) {
            arguments
                    .diagnostics()
                    .error(
                            given.getLast().argument().orElseThrow().range(),
                            "Invalid combination of \"count\", \"for_each\" and \"enabled\"",
                            "Each of them decides how many instances there are, so a block can have only one.");
        }
        return given.isEmpty() ? new Repetition.Single() : given.getFirst();
    }

    static List<Condition> conditions(Arguments arguments, String blockType) {
        List<Condition> conditions = new ArrayList<>();
        for (Body.Block block : arguments.blocks(blockType)) {
            Body.Content content = block.body().content(CONDITION, arguments.diagnostics());
            content.expression("condition").ifPresent(condition -> {
                if (Expressions.traversals(condition).isEmpty()) {
                    arguments
                            .diagnostics()
                            .error(
                                    condition.range(),
                                    "Invalid " + blockType + " expression",
                                    "The condition refers to nothing, so it checks nothing.");
                }
                content.expression("error_message")
                        .ifPresent(message -> conditions.add(new Condition(condition, message)));
            });
        }
        return List.copyOf(conditions);
    }

    static Optional<ProviderReference> providerReference(Arguments arguments, Expression written) {
        Expression expression = Expressions.asNative(arguments.unquoted(written));
        Optional<Expression> key = Optional.empty();
        if (expression instanceof Expression.Index index) {
            key = Optional.of(index.key());
            expression = index.collection();
        }
        Optional<Expression.Traversal> named = Expressions.asTraversal(expression);
        if (named.isPresent()) {
            Expression.Traversal traversal = named.get();
            List<Expression.Step> steps = traversal.steps();
            if (key.isEmpty() && steps.size() == 2 && steps.getLast() instanceof Expression.Step.Key constant) {
                key = Optional.of(new Expression.Literal(constant.key(), constant.range()));
                steps = steps.subList(0, 1);
            }
            Optional<String> alias = Optional.of(secondName(traversal)).filter(name -> !name.isEmpty());
            if (alias.isPresent() ? steps.size() == 1 : steps.isEmpty() && key.isEmpty()) {
                ProviderBlocks.checkLocalName(traversal.root(), written.range(), arguments.diagnostics());
                return Optional.of(
                        new ProviderReference(new ProviderName(traversal.root(), alias), key, written.range()));
            }
        }
        arguments
                .diagnostics()
                .error(
                        written.range(),
                        "Invalid provider configuration reference",
                        "Write name, name.alias or name.alias[key], without quotes.");
        return Optional.empty();
    }
}
