package dev.loam.engine.config;

import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.Diagnostics;
import dev.loam.engine.diagnostic.Suggestion;
import dev.loam.engine.hcl.Body;
import dev.loam.engine.hcl.BodySchema;
import dev.loam.engine.hcl.Expression;
import dev.loam.engine.hcl.Expressions;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads {@code module} blocks. */
final class ModuleCalls {
    private static final BodySchema SCHEMA = BodySchema.of("version", "count", "for_each", "depends_on", "providers")
            .requiring("source")
            .block("lifecycle")
            .block("locals")
            .block("provider", "type")
            .block(Arguments.ESCAPE);

    private ModuleCalls() {}

    static boolean isReserved(String name) {
        return SCHEMA.attributes().contains(name) || SCHEMA.blocks().containsKey(name);
    }

    static Optional<ModuleCall> read(Body.Block block, Diagnostics diagnostics) {
        String name = block.labels().getFirst();
        MetaArguments.checkName(name, "module instance name", block.header(), diagnostics);
        Arguments arguments = Arguments.someOf(block.body(), SCHEMA, diagnostics);
        arguments.refuse(
                "Reserved block type name in module block", "is not allowed in a module block.", "locals", "provider");
        Optional<Expression> enabled = arguments
                .atMostOne("lifecycle")
                .flatMap(lifecycle -> lifecycle
                        .body()
                        .content(BodySchema.of("enabled"), diagnostics)
                        .expression("enabled"));
        Map<String, Body.Attribute> given =
                Collections.unmodifiableMap(arguments.rest().attributes(diagnostics));
        Repetition repetition = MetaArguments.repetition(arguments, enabled);
        Map<ProviderName, ProviderReference> providers = arguments
                .expression("providers")
                .map(written -> providers(arguments, written))
                .orElse(Map.of());
        List<Expression.Traversal> dependsOn = arguments.traversals("depends_on");
        return arguments
                .expression("source")
                .map(source -> new ModuleCall(
                        name,
                        source,
                        arguments.expression("version"),
                        given,
                        repetition,
                        providers,
                        dependsOn,
                        block.header()));
    }

    private static Map<ProviderName, ProviderReference> providers(Arguments arguments, Expression written) {
        Diagnostics diagnostics = arguments.diagnostics();
        Optional<List<Map.Entry<Expression, Expression>>> items = Expressions.asMap(written);
        if (items.isEmpty()) {
            diagnostics.error(
                    written.range(), "Invalid expression", "\"providers\" needs a map written out in braces.");
        }
        Map<ProviderName, ProviderReference> providers = new LinkedHashMap<>();
        for (Map.Entry<Expression, Expression> item : items.orElse(List.of())) {
            Optional<ProviderReference> outer = MetaArguments.providerReference(arguments, item.getValue());
            MetaArguments.providerReference(arguments, item.getKey()).ifPresent(inner -> {
                if (inner.key().isPresent()) {
                    diagnostics.error(
                            inner.range(),
                            "Invalid provider configuration reference",
                            "A module receives a single provider instance, so the name inside it takes no key.");
                } else if (outer.isPresent() && providers.put(inner.name(), outer.get()) != null) {
                    diagnostics.error(
                            inner.range(),
                            "Duplicate provider address",
                            "A configuration is already passed to " + inner.name() + ".");
                }
            });
        }
        return Collections.unmodifiableMap(providers);
    }

    static void checkArguments(ModuleCall call, Map<String, Variable> variables, Diagnostics diagnostics) {
        call.arguments().forEach((name, argument) -> {
            Variable variable = variables.get(name);
            if (variable != null) {
                IgnoredAttributes.warn(argument.expression(), variable, diagnostics);
                variable.deprecation()
                        .ifPresent(message -> diagnostics.add(Diagnostic.warning(
                                argument.nameRange(),
                                "Variable marked as deprecated by the module author",
                                "The variable \"" + name + "\" is deprecated: " + message)));
            } else {
                diagnostics.error(
                        argument.nameRange(),
                        "Unsupported argument",
                        "The module has no variable \"" + name + "\"."
                                + Suggestion.didYouMean(name, variables.keySet()));
            }
        });
        variables.forEach((name, variable) -> {
            if (variable.defaultValue().isEmpty() && !call.arguments().containsKey(name)) {
                diagnostics.error(
                        call.range(),
                        "Missing required argument",
                        "The module's variable \"" + name + "\" has no default, so it must be set here.");
            }
        });
    }
}
