package dev.loam.engine.plan;

import dev.loam.engine.address.Addresses;
import dev.loam.engine.address.ResourceInstance;
import dev.loam.engine.address.Target;
import dev.loam.engine.analysis.Addressing;
import dev.loam.engine.analysis.CompiledResource;
import dev.loam.engine.config.Import;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.eval.Evaluation;
import dev.loam.engine.eval.Expansion;
import dev.loam.engine.eval.NotKnownYet;
import dev.loam.engine.hcl.Evaluator;
import dev.loam.engine.hcl.Expression;
import dev.loam.engine.hcl.Scope;
import dev.loam.engine.value.Conversion;
import dev.loam.engine.value.Mark;
import dev.loam.engine.value.StringValue;
import dev.loam.engine.value.Type;
import dev.loam.engine.value.Value;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Evaluates the {@code import} blocks that aim at one resource block. */
final class Imports {
    private static final Pattern SEPARATOR = Pattern.compile("[,:/|]");

    private Imports() {}

    /** The id for each instance. The block must have been expanded. */
    static Map<ResourceInstance, String> resolve(CompiledResource resource, Evaluation evaluation) {
        Map<ResourceInstance, String> ids = new HashMap<>();
        for (Import request : resource.imports()) {
            Scope root = evaluation.rootScope();
            for (Map<String, Value> names : request.forEach()
                    .map(forEach -> Expansion.ofImport(forEach, root))
                    .orElse(List.of(Map.of()))) {
                Scope scope = root.with(names);
                Target target = Addresses.target(
                        Addressing.resolve(request.to(), key -> plain(key, scope, "Invalid index in import address")));
                ResourceInstance address =
                        new ResourceInstance(target.module(), resource.block().resource(), target.key());
                if (!evaluation.exists(address)) {
                    throw Diagnostic.error(
                                    request.range(),
                                    "Configuration for import target does not exist",
                                    "%s is not among the configured instances. Check the keys in \"to\"."
                                            .formatted(address))
                            .exception();
                }
                if (ids.put(
                                address,
                                id(request.id(), scope, evaluation.context().hidden()))
                        != null) {
                    throw Diagnostic.error(
                                    request.range(),
                                    "Duplicate import configuration for \"%s\"".formatted(address),
                                    "An instance can be imported by one import block only.")
                            .exception();
                }
            }
        }
        // As in tofu, an empty id imports nothing.
        ids.values().removeIf(String::isEmpty);
        return ids;
    }

    private static String id(Expression expression, Scope scope, Consumer<Value> hidden) {
        String summary = "Invalid import id argument";
        Value id = plain(expression, scope, summary);
        if (!(id.type() instanceof Type.Primitive)
                || !(Conversion.convert(id, Type.STRING) instanceof StringValue(String text))) {
            throw Diagnostic.error(expression.range(), summary, "The id must be a string.")
                    .exception();
        }
        if (Evaluator.evaluate(expression, scope).isHidden()) {
            // Providers take an id apart, and their errors quote the parts.
            Stream.concat(Stream.of(text), SEPARATOR.splitAsStream(text))
                    .forEach(part -> hidden.accept(Value.of(part).marked(Mark.SECRET)));
        }
        return text;
    }

    private static Value plain(Expression expression, Scope scope, String summary) {
        Value value = Evaluator.evaluate(expression, scope);
        if (value.isNull()) {
            throw Diagnostic.error(expression.range(), summary, "The value must not be null.")
                    .exception();
        }
        if (value.marks().contains(Mark.SENSITIVE) || value.marks().contains(Mark.EPHEMERAL)) {
            throw Diagnostic.error(
                            expression.range(),
                            summary,
                            "The plan shows this value, so it cannot be sensitive or ephemeral.")
                    .exception();
        }
        if (!value.isKnown()) {
            throw new NotKnownYet(Diagnostic.error(
                    expression.range(),
                    summary,
                    "The value is not known until apply, and an import needs it for the plan."));
        }
        return value.unmarked();
    }
}
