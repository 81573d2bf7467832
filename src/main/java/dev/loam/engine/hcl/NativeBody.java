package dev.loam.engine.hcl;

import dev.loam.engine.diagnostic.Diagnostics;
import dev.loam.engine.diagnostic.SourceRange;
import dev.loam.engine.value.Text;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

record NativeBody(Map<String, Body.Attribute> arguments, List<Body.Block> blocks, SourceRange range) implements Body {
    @Override
    public Content content(BodySchema schema, Diagnostics diagnostics) {
        for (Attribute attribute : arguments.values()) {
            if (!schema.attributes().contains(attribute.name())) {
                diagnostics.add(BodyErrors.unsupportedArgument(attribute, schema));
            }
        }
        for (Block block : blocks) {
            if (!schema.blocks().containsKey(block.type())) {
                diagnostics.add(BodyErrors.unsupportedBlock(block, schema));
            }
        }
        return partialContent(schema, diagnostics);
    }

    @Override
    public Content partialContent(BodySchema schema, Diagnostics diagnostics) {
        Map<String, Attribute> named = new LinkedHashMap<>();
        Map<String, Attribute> otherArguments = new LinkedHashMap<>();
        for (Attribute attribute : arguments.values()) {
            (schema.attributes().contains(attribute.name()) ? named : otherArguments).put(attribute.name(), attribute);
        }
        BodyErrors.checkRequired(schema, named.keySet(), range, diagnostics);
        List<Block> namedBlocks = new ArrayList<>();
        List<Block> otherBlocks = new ArrayList<>();
        for (Block block : blocks) {
            List<String> labels = schema.blocks().get(block.type());
            if (labels == null) {
                otherBlocks.add(block);
            } else if (labels.size() == block.labels().size()) {
                namedBlocks.add(block);
            } else {
                diagnostics.add(BodyErrors.wrongLabels(block, labels));
            }
        }
        return new Content(
                Collections.unmodifiableMap(named),
                List.copyOf(namedBlocks),
                new NativeBody(otherArguments, otherBlocks, range));
    }

    @Override
    public Map<String, Attribute> attributes(Diagnostics diagnostics) {
        for (Block block : blocks) {
            diagnostics.error(
                    block.header(),
                    "Unexpected " + Text.quote(block.type()) + " block",
                    "Only arguments can stand here. To set one, use an equals sign.");
        }
        return Collections.unmodifiableMap(arguments);
    }
}
