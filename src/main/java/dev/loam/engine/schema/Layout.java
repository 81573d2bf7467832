package dev.loam.engine.schema;

import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.SourceRange;
import dev.loam.engine.hcl.Body;
import dev.loam.engine.hcl.Expression;
import dev.loam.engine.value.Type;
import dev.loam.engine.value.Value;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;

/**
 * What a body holds, by the names of its schema.
 *
 * @param unset the value of each member if nothing is written for it
 * @param blocks the block types that are written, and those that should be
 */
record Layout(
        SortedMap<String, Value> unset,
        Map<String, Argument> arguments,
        Map<String, Blocks> blocks,
        SourceRange range) {
    /** @param constraint the attribute's type, with the members of a nested attribute that may be left out */
    record Argument(Body.Attribute source, Type constraint, boolean readOnly) {}

    /** @param attribute the attribute that these blocks stand for, if the schema has no block type of this name */
    record Blocks(Schema.Nested nested, Optional<Schema.Attribute> attribute, List<Source> sources) {}

    sealed interface Source {
        Layout content();

        SourceRange header();
    }

    /** @param label the key of a map block; otherwise empty */
    record Static(String label, Layout content, SourceRange header) implements Source {}

    /** @param contentErrors as in tofu, they count only if there may be an element */
    record Dynamic(
            Expression forEach,
            String iterator,
            Optional<Expression> label,
            Layout content,
            List<Diagnostic> contentErrors,
            SourceRange header)
            implements Source {}
}
