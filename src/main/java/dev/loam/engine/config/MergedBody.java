package dev.loam.engine.config;

import dev.loam.engine.diagnostic.Diagnostics;
import dev.loam.engine.diagnostic.SourceRange;
import dev.loam.engine.hcl.Body;
import dev.loam.engine.hcl.BodySchema;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * A block's body under that of its override. An argument replaces its namesake, and blocks of a type replace all of that
 * type, dynamic ones included. Only {@code lifecycle} is merged argument by argument.
 */
record MergedBody(Body base, Body override) implements Body {
    @Override
    public Content content(BodySchema schema, Diagnostics diagnostics) {
        BodySchema lenient = lenient(schema);
        return merge(schema, base.content(lenient, diagnostics), override.content(lenient, diagnostics), diagnostics);
    }

    @Override
    public Content partialContent(BodySchema schema, Diagnostics diagnostics) {
        BodySchema lenient = lenient(schema);
        return merge(
                schema,
                base.partialContent(lenient, diagnostics),
                override.partialContent(lenient, diagnostics),
                diagnostics);
    }

    @Override
    public Map<String, Attribute> attributes(Diagnostics diagnostics) {
        Map<String, Attribute> attributes = new LinkedHashMap<>(base.attributes(diagnostics));
        attributes.putAll(override.attributes(diagnostics));
        return attributes;
    }

    @Override
    public SourceRange range() {
        return base.range();
    }

    private static BodySchema lenient(BodySchema schema) {
        return new BodySchema(schema.attributes(), Set.of(), schema.blocks());
    }

    private Content merge(BodySchema schema, Content under, Content over, Diagnostics diagnostics) {
        Set<String> replaced = new HashSet<>(over.attributes().keySet());
        over.blocks().forEach(block -> replaced.add(generatedType(block)));
        Map<String, Attribute> attributes = new LinkedHashMap<>(under.attributes());
        attributes.keySet().removeAll(replaced);
        attributes.putAll(over.attributes());
        for (String name : new TreeSet<>(schema.required())) {
            if (!attributes.containsKey(name)) {
                diagnostics.error(
                        range(),
                        "Missing required argument",
                        "The argument \"" + name + "\" is required, but it is not set.");
            }
        }
        List<Block> blocks = new ArrayList<>(under.blocks());
        blocks.removeIf(block -> replaced.contains(generatedType(block)));
        for (Block block : over.blocks()) {
            List<Block> earlier = block.type().equals("lifecycle") ? under.blocks("lifecycle") : List.of();
            blocks.add(
                    earlier.isEmpty()
                            ? block
                            : new Block(
                                    block.type(),
                                    block.labels(),
                                    new MergedBody(earlier.getFirst().body(), block.body()),
                                    block.header()));
        }
        return new Content(attributes, blocks, new MergedBody(under.rest(), over.rest()));
    }

    private static String generatedType(Block block) {
        return block.type().equals("dynamic") && !block.labels().isEmpty()
                ? block.labels().getFirst()
                : block.type();
    }
}
