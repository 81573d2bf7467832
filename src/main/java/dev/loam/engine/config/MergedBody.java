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
record MergedBody(Body base, Body override, Part part) implements Body {
    /** A top-level block, its {@code lifecycle}, or what is left for a schema. {@link Overrides} has rules for the first two. */
    enum Part {
        BLOCK,
        LIFECYCLE,
        OTHER
    }

    private record Absent(SourceRange range) implements Body {
        @Override
        public Content content(BodySchema schema, Diagnostics diagnostics) {
            return new Content(Map.of(), List.of(), this);
        }

        @Override
        public Content partialContent(BodySchema schema, Diagnostics diagnostics) {
            return content(schema, diagnostics);
        }

        @Override
        public Map<String, Attribute> attributes(Diagnostics diagnostics) {
            return Map.of();
        }
    }

    MergedBody(Body base, Body override) {
        this(base, override, Part.OTHER);
    }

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
        Map<String, Attribute> changed = new LinkedHashMap<>(over.attributes());
        changed.values().removeIf(given -> !Overrides.takesEffect(part, given, under.expression(given.name())));
        Set<String> replaced = new HashSet<>(changed.keySet());
        over.blocks().forEach(block -> replaced.add(generatedType(block)));
        Map<String, Attribute> attributes = new LinkedHashMap<>(under.attributes());
        attributes.keySet().removeAll(replaced);
        attributes.putAll(changed);
        for (String name : new TreeSet<>(schema.required())) {
            if (!(part == Part.BLOCK ? under.attributes() : attributes).containsKey(name)) {
                diagnostics.error(
                        range(),
                        "Missing required argument",
                        "The argument \"" + name + "\" is required, but it is not set.");
            }
        }
        List<Block> blocks = new ArrayList<>(under.blocks());
        blocks.removeIf(block -> replaced.contains(generatedType(block)));
        for (Block block : over.blocks()) {
            blocks.add(part == Part.BLOCK && block.type().equals("lifecycle") ? lifecycle(under, block) : block);
        }
        return new Content(attributes, blocks, new MergedBody(under.rest(), over.rest()));
    }

    private static Block lifecycle(Content under, Block over) {
        Body earlier = under.blocks(over.type()).stream()
                .findFirst()
                .map(Block::body)
                .orElseGet(() -> new Absent(over.header()));
        return new Block(
                over.type(), over.labels(), new MergedBody(earlier, over.body(), Part.LIFECYCLE), over.header());
    }

    private static String generatedType(Block block) {
        return block.type().equals("dynamic") && !block.labels().isEmpty()
                ? block.labels().getFirst()
                : block.type();
    }
}
