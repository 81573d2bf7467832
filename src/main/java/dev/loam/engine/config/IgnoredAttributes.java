package dev.loam.engine.config;

import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.Diagnostics;
import dev.loam.engine.diagnostic.Suggestion;
import dev.loam.engine.hcl.Expression;
import dev.loam.engine.hcl.Expressions;
import dev.loam.engine.value.Text;
import dev.loam.engine.value.Type;
import java.util.List;
import java.util.Map;

/** Conversion drops the attributes that a type lacks, so a misspelt optional one would go unnoticed without a warning. */
final class IgnoredAttributes {
    private IgnoredAttributes() {}

    /** Looks only at objects that are written out, and not at those of a variable whose line must not be shown. */
    static void warn(Expression given, Variable variable, Diagnostics diagnostics) {
        if (!variable.sensitive() && !variable.ephemeral()) {
            warn(given, variable.type().valueType(), diagnostics);
        }
    }

    private static void warn(Expression given, Type type, Diagnostics diagnostics) {
        if (type instanceof Type.CollectionType collection) {
            Expressions.asList(given)
                    .orElse(List.of())
                    .forEach(element -> warn(element, collection.element(), diagnostics));
            Expressions.asMap(given)
                    .orElse(List.of())
                    .forEach(item -> warn(item.getValue(), collection.element(), diagnostics));
        } else if (type instanceof Type.ObjectType object) {
            for (Map.Entry<Expression, Expression> item :
                    Expressions.asMap(given).orElse(List.of())) {
                Expressions.asKeyword(item.getKey())
                        .or(() -> Arguments.quotedText(item.getKey()))
                        .ifPresent(name -> {
                            Type member = object.attributes().get(name);
                            if (member != null) {
                                warn(item.getValue(), member, diagnostics);
                            } else {
                                diagnostics.add(Diagnostic.warning(
                                        item.getKey().range(),
                                        "Object attribute is ignored",
                                        "The variable's type has no attribute " + Text.quote(name) + "."
                                                + Suggestion.didYouMean(
                                                        name,
                                                        object.attributes().keySet())));
                            }
                        });
            }
        }
    }
}
