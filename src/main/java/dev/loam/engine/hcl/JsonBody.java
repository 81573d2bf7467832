package dev.loam.engine.hcl;

import dev.loam.engine.diagnostic.Diagnostics;
import dev.loam.engine.diagnostic.SourceRange;
import dev.loam.engine.diagnostic.Suggestion;
import dev.loam.engine.value.Text;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A JSON object, or an array of them, read as a body.
 *
 * @param taken the names that an earlier schema has claimed
 */
record JsonBody(Expression value, Set<String> taken, SourceRange range) implements Body {
    private static final String COMMENT = "//";

    @Override
    public Content content(BodySchema schema, Diagnostics diagnostics) {
        for (Attribute property : members(diagnostics)) {
            String name = property.name();
            if (!schema.attributes().contains(name) && !schema.blocks().containsKey(name)) {
                Set<String> known = new HashSet<>(schema.attributes());
                known.addAll(schema.blocks().keySet());
                diagnostics.error(
                        property.nameRange(),
                        "Extraneous JSON object property",
                        "There is no argument or block type named " + Text.quote(name) + " here."
                                + Suggestion.didYouMean(name, known));
            }
        }
        return partialContent(schema, diagnostics);
    }

    @Override
    public Content partialContent(BodySchema schema, Diagnostics diagnostics) {
        Map<String, Attribute> attributes = new LinkedHashMap<>();
        List<Block> blocks = new ArrayList<>();
        Set<String> nowTaken = new HashSet<>(taken);
        for (Attribute property : members(diagnostics)) {
            List<String> labelNames = schema.blocks().get(property.name());
            if (schema.attributes().contains(property.name())) {
                add(property, attributes, diagnostics);
                nowTaken.add(property.name());
            } else if (labelNames != null) {
                new BlockReader(property.name(), labelNames, blocks, diagnostics).read(property, List.of());
                nowTaken.add(property.name());
            }
        }
        BodyErrors.checkRequired(schema, attributes.keySet(), range, diagnostics);
        return new Content(
                Collections.unmodifiableMap(attributes), List.copyOf(blocks), new JsonBody(value, nowTaken, range));
    }

    @Override
    public Map<String, Attribute> attributes(Diagnostics diagnostics) {
        if (!(value instanceof Expression.ObjectConstructor)) {
            wrongType(value, "An object must stand here, with a property for each argument.", diagnostics);
            return Map.of();
        }
        Map<String, Attribute> attributes = new LinkedHashMap<>();
        for (Attribute property : members(diagnostics)) {
            add(property, attributes, diagnostics);
        }
        return Collections.unmodifiableMap(attributes);
    }

    private List<Attribute> members(Diagnostics diagnostics) {
        List<Attribute> members = properties(value, diagnostics);
        members.removeIf(property -> property.name().equals(COMMENT) || taken.contains(property.name()));
        return members;
    }

    private static void add(Attribute property, Map<String, Attribute> attributes, Diagnostics diagnostics) {
        Attribute earlier = attributes.putIfAbsent(property.name(), property);
        if (earlier != null) {
            diagnostics.add(BodyErrors.repeated(earlier, property.nameRange()));
        }
    }

    private static List<Attribute> properties(Expression value, Diagnostics diagnostics) {
        List<Attribute> properties = new ArrayList<>();
        for (Expression element : oneOrMany(value)) {
            if (!(element instanceof Expression.ObjectConstructor object)) {
                wrongType(element, "An object, or an array of objects, must stand here.", diagnostics);
                continue;
            }
            for (Expression.ObjectConstructor.Item item : object.items()) {
                Expression.JsonString key = (Expression.JsonString) item.key();
                properties.add(new Attribute(key.text(), item.value(), key.range()));
            }
        }
        return properties;
    }

    private static List<Expression> oneOrMany(Expression value) {
        if (value instanceof Expression.TupleConstructor array) {
            return array.elements();
        }
        return value instanceof Expression.Literal literal && literal.value().isNull() ? List.of() : List.of(value);
    }

    private static void wrongType(Expression value, String detail, Diagnostics diagnostics) {
        diagnostics.error(value.range(), "Incorrect JSON value type", detail);
    }

    /** Each label is one more level of objects. */
    private record BlockReader(String type, List<String> labelNames, List<Block> blocks, Diagnostics diagnostics) {
        void read(Attribute property, List<String> labels) {
            if (labels.size() == labelNames.size()) {
                readBodies(property, labels);
                return;
            }
            List<Attribute> labelled = properties(property.expression(), diagnostics);
            if (labelled.isEmpty()) {
                diagnostics.error(
                        property.expression().range(),
                        "Missing block label",
                        "This needs a property whose name is the " + labelNames.get(labels.size()) + " of the " + type
                                + " block.");
            }
            for (Attribute inner : labelled) {
                List<String> longer = new ArrayList<>(labels);
                longer.add(inner.name());
                read(inner, List.copyOf(longer));
            }
        }

        private void readBodies(Attribute property, List<String> labels) {
            Expression value = property.expression();
            for (Expression body : oneOrMany(value)) {
                if (value instanceof Expression.TupleConstructor) {
                    SourceRange whole = body.range();
                    add(labels, body, new SourceRange(whole.file(), whole.start(), whole.start() + 1));
                } else if (body instanceof Expression.ObjectConstructor) {
                    add(labels, body, property.nameRange());
                } else {
                    wrongType(body, "A " + type + " block is an object, or an array of objects.", diagnostics);
                }
            }
        }

        private void add(List<String> labels, Expression body, SourceRange header) {
            blocks.add(new Block(type, labels, new JsonBody(body, Set.of(), header), header));
        }
    }
}
