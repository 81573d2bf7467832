package dev.loam.engine.hcl;

import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.Diagnostics;
import dev.loam.engine.diagnostic.SourceRange;
import dev.loam.engine.diagnostic.Suggestion;
import dev.loam.engine.value.Text;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** What both syntaxes say when a body does not fit its schema. */
final class BodyErrors {
    private BodyErrors() {}

    static void checkRequired(BodySchema schema, Set<String> given, SourceRange body, Diagnostics diagnostics) {
        if (given.containsAll(schema.required())) {
            return;
        }
        for (String name : new TreeSet<>(schema.required())) {
            if (!given.contains(name)) {
                diagnostics.error(
                        body, "Missing required argument", "The argument " + Text.quote(name) + " must be set.");
            }
        }
    }

    static Diagnostic repeated(Body.Attribute earlier, SourceRange again) {
        return Diagnostic.error(
                again,
                "Attribute redefined",
                "The argument " + Text.quote(earlier.name()) + " is already set at " + earlier.nameRange() + ".");
    }

    static Diagnostic unsupportedArgument(Body.Attribute attribute, BodySchema schema) {
        String advice = schema.blocks().containsKey(attribute.name())
                ? " It is a block type: write it without the equals sign."
                : Suggestion.didYouMean(attribute.name(), schema.attributes());
        return Diagnostic.error(
                attribute.nameRange(),
                "Unsupported argument",
                "There is no argument named " + Text.quote(attribute.name()) + " here." + advice);
    }

    static Diagnostic unsupportedBlock(Body.Block block, BodySchema schema) {
        String advice = schema.attributes().contains(block.type())
                ? " It is an argument: give it a value with an equals sign."
                : Suggestion.didYouMean(block.type(), schema.blocks().keySet());
        return Diagnostic.error(
                block.header(),
                "Unsupported block type",
                "There is no block type named " + Text.quote(block.type()) + " here." + advice);
    }

    static Diagnostic wrongLabels(Body.Block block, List<String> wanted) {
        int given = block.labels().size();
        String summary = given > wanted.size() ? "Extraneous label" : "Missing " + wanted.get(given);
        String labels = wanted.isEmpty() ? "no labels" : "these labels: " + String.join(", ", wanted);
        return Diagnostic.error(
                block.header(), summary + " for " + block.type(), "A " + block.type() + " block takes " + labels + ".");
    }
}
