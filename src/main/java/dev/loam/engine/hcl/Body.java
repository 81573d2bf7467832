package dev.loam.engine.hcl;

import dev.loam.engine.diagnostic.Diagnostics;
import dev.loam.engine.diagnostic.SourceRange;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A file or the inside of a block. It is read against a {@link BodySchema}, because JSON shows no difference between an attribute and a block. */
public interface Body {
    record Attribute(String name, Expression expression, SourceRange nameRange) {}

    /** @param header the type and the labels */
    record Block(String type, List<String> labels, Body body, SourceRange header) {}

    /** @param rest what the schema does not name */
    record Content(Map<String, Attribute> attributes, List<Block> blocks, Body rest) {
        public Optional<Expression> expression(String name) {
            return Optional.ofNullable(attributes.get(name)).map(Attribute::expression);
        }

        public List<Block> blocks(String type) {
            return blocks.stream().filter(block -> block.type().equals(type)).toList();
        }
    }

    /** Reports what the schema requires and the body lacks, and what the body has and the schema does not name. */
    Content content(BodySchema schema, Diagnostics diagnostics);

    /** As {@link #content}, but leaves what the schema does not name for later. */
    Content partialContent(BodySchema schema, Diagnostics diagnostics);

    /** For a body of free names and no blocks, such as {@code locals}. In source order. */
    Map<String, Attribute> attributes(Diagnostics diagnostics);

    /** Where a message about something missing points. */
    SourceRange range();
}
