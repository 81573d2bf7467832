package dev.loam.engine.render;

import dev.loam.engine.analysis.ProviderFunction;
import dev.loam.engine.analysis.Reference;
import dev.loam.engine.diagnostic.DiagnosticException;
import dev.loam.engine.diagnostic.Diagnostics;
import dev.loam.engine.hcl.Body;
import dev.loam.engine.hcl.BodySchema;
import dev.loam.engine.hcl.Evaluator;
import dev.loam.engine.hcl.Expression;
import dev.loam.engine.hcl.Expression.Step;
import dev.loam.engine.hcl.Expression.Traversal;
import dev.loam.engine.hcl.Expressions;
import dev.loam.engine.schema.Schema;
import dev.loam.engine.value.Value;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Expressions as a JSON plan shows them: a constant, or what they refer to. Its trees are maps, lists, strings and values. */
final class ExpressionJson {
    private ExpressionJson() {}

    static Map<String, Object> of(Expression expression) {
        List<String> references = Stream.concat(
                        Expressions.traversals(expression).stream().flatMap(ExpressionJson::references),
                        Expressions.calls(expression).stream()
                                .filter(ProviderFunction::isNamedBy)
                                .map(Expression.Call::name))
                .toList();
        Map<String, Object> fields = new TreeMap<>();
        constant(expression)
                .filter(_ ->
                        references.isEmpty() || expression.range().file().name().endsWith(".json"))
                .ifPresent(value -> fields.put("constant_value", value));
        if (!references.isEmpty()) {
            fields.put("references", references);
        }
        return fields;
    }

    /** As in tofu, {@code dynamic} blocks are left out. */
    static Map<String, Object> of(Body body, Schema schema) {
        Map<String, List<String>> labels = new HashMap<>();
        schema.blocks()
                .forEach((name, nested) ->
                        labels.put(name, nested.nesting() == Schema.Nesting.MAP ? List.of("key") : List.of()));
        Body.Content content =
                body.partialContent(new BodySchema(schema.attributes().keySet(), Set.of(), labels), new Diagnostics());
        Map<String, Object> expressions = new TreeMap<>();
        content.attributes().forEach((name, attribute) -> expressions.put(name, of(attribute.expression())));
        schema.blocks().forEach((name, nested) -> {
            if (!content.blocks(name).isEmpty()) {
                expressions.put(name, of(content.blocks(name), nested));
            }
        });
        return expressions;
    }

    static Optional<Value> constant(Expression expression) {
        try {
            return Optional.of(Evaluator.constant(expression));
        } catch (DiagnosticException _) {
            return Optional.empty();
        }
    }

    private static Object of(List<Body.Block> blocks, Schema.Nested nested) {
        if (nested.nesting() == Schema.Nesting.MAP) {
            Map<String, Object> byLabel = new TreeMap<>();
            blocks.forEach(block -> byLabel.put(block.labels().getFirst(), of(block.body(), nested.schema())));
            return byLabel;
        }
        List<Map<String, Object>> bodies =
                blocks.stream().map(block -> of(block.body(), nested.schema())).toList();
        return nested.isSingular() ? bodies.getFirst() : bodies;
    }

    /** The traversal, then each shorter one down to the resource, module instance or named value. */
    private static Stream<String> references(Traversal traversal) {
        List<Step> steps = traversal.steps();
        int shortest;
        try {
            Reference reference = Reference.of(traversal);
            boolean keyed =
                    reference instanceof Reference.ToModule && steps.size() > 1 && steps.get(1) instanceof Step.Key;
            shortest = reference.steps() + (keyed ? 1 : 0);
        } catch (DiagnosticException _) {
            // The block of a provider that nothing uses is never checked.
            return Stream.empty();
        }
        return IntStream.iterate(steps.size(), length -> length >= shortest, length -> length - 1)
                .mapToObj(length ->
                        Expressions.text(new Traversal(traversal.root(), steps.subList(0, length), traversal.range())));
    }
}
