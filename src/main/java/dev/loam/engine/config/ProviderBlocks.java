package dev.loam.engine.config;

import dev.loam.engine.address.ProviderSource;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.Diagnostics;
import dev.loam.engine.diagnostic.SourceRange;
import dev.loam.engine.diagnostic.Suggestion;
import dev.loam.engine.hcl.Body;
import dev.loam.engine.hcl.BodySchema;
import dev.loam.engine.hcl.Evaluator;
import dev.loam.engine.hcl.Expression;
import dev.loam.engine.hcl.Expressions;
import dev.loam.engine.value.StringValue;
import dev.loam.engine.value.Text;
import dev.loam.engine.value.Type;
import dev.loam.engine.value.Value;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Reads {@code provider} blocks and the entries of {@code required_providers}. */
final class ProviderBlocks {
    private static final BodySchema PROVIDER = BodySchema.of(
                    "alias", "version", "for_each", "count", "depends_on", "source")
            .block("lifecycle")
            .block("locals")
            .block(Arguments.ESCAPE);
    private static final List<String> REQUIREMENT_KEYS = List.of("source", "version", "configuration_aliases");
    private static final Pattern LOCAL_NAME = Pattern.compile("(?!-)(?!.*--)[\\p{Ll}\\p{Lo}0-9-]+(?<!-)");

    private ProviderBlocks() {}

    static void checkLocalName(String name, SourceRange range, Diagnostics diagnostics) {
        if (!LOCAL_NAME.matcher(name).matches()) {
            diagnostics.error(
                    range,
                    "Invalid provider local name",
                    Text.quote(name)
                            + " must consist of lower-case letters and digits, with single dashes between them.");
        }
    }

    static ProviderName name(Body.Block block, Diagnostics diagnostics) {
        return new ProviderName(
                block.labels().getFirst(),
                Arguments.someOf(block.body(), PROVIDER, diagnostics).text("alias"));
    }

    static ProviderDeclaration provider(Body.Block block, Diagnostics diagnostics) {
        ProviderName name = name(block, diagnostics);
        checkLocalName(name.localName(), block.header(), diagnostics);
        name.alias()
                .ifPresent(alias ->
                        MetaArguments.checkName(alias, "provider configuration alias", block.header(), diagnostics));
        Arguments arguments = Arguments.someOf(block.body(), PROVIDER, diagnostics);
        arguments.refuseReserved("count", "depends_on", "source", "lifecycle", "locals");
        if (name.alias().isEmpty()) {
            arguments.refuse(
                    "Alias required when using \"for_each\"",
                    "is only for a provider block that has an alias.",
                    "for_each");
        }
        Optional<String> version = arguments.expression("version").flatMap(written -> {
            diagnostics.add(Diagnostic.warning(
                    written.range(),
                    "Version constraints inside provider configuration blocks are deprecated",
                    "Move it to required_providers."));
            return version(written, diagnostics);
        });
        Body body = arguments.rest();
        Diagnostics leftOver = new Diagnostics();
        body.content(BodySchema.of(), leftOver);
        return new ProviderDeclaration(
                name, body, !leftOver.hasErrors(), arguments.expression("for_each"), version, block.header());
    }

    static ProviderRequirement requirement(Body.Attribute entry, Body holder, Diagnostics diagnostics) {
        checkLocalName(entry.name(), entry.nameRange(), diagnostics);
        Map<String, Body.Attribute> fields = new HashMap<>();
        Expressions.asMap(entry.expression())
                .ifPresentOrElse(
                        items -> items.forEach(item -> diagnostics.attempt(() -> {
                            String key = requirementKey(item.getKey());
                            fields.put(
                                    key,
                                    new Body.Attribute(
                                            key, item.getValue(), item.getKey().range()));
                        })),
                        () -> fields.put("version", entry));
        Arguments arguments = new Arguments(new Body.Content(fields, List.of(), holder), diagnostics);
        return new ProviderRequirement(
                arguments
                        .text("source")
                        .flatMap(text -> source(text, entry, diagnostics))
                        .orElseGet(() -> ProviderSource.implied(entry.name())),
                arguments.expression("version").flatMap(written -> version(written, diagnostics)),
                aliases(entry.name(), arguments),
                entry.nameRange());
    }

    private static String requirementKey(Expression key) {
        String name = Evaluator.constant(key) instanceof StringValue(String text) ? text : "";
        if (!REQUIREMENT_KEYS.contains(name)) {
            throw Diagnostic.error(
                            key.range(),
                            "Invalid required_providers object",
                            "An entry can have source, version and configuration_aliases. The provider's own settings belong in a provider block."
                                    + Suggestion.didYouMean(name, REQUIREMENT_KEYS))
                    .exception();
        }
        return name;
    }

    private static Optional<ProviderSource> source(String text, Body.Attribute entry, Diagnostics diagnostics) {
        Optional<ProviderSource> source =
                ProviderSource.parse(text).filter(parsed -> !parsed.type().startsWith("terraform-"));
        if (source.isEmpty()) {
            diagnostics.error(
                    entry.expression().range(),
                    "Invalid provider source",
                    Text.quote(text)
                            + " is not of the form [host/]namespace/name, as in \"hashicorp/aws\". The name has no \"terraform-provider-\" before it.");
        }
        return source;
    }

    private static Optional<String> version(Expression written, Diagnostics diagnostics) {
        return Arguments.attemptAt(written.range(), diagnostics, () -> {
                    Value value = Arguments.convert(Evaluator.constant(written), Type.STRING, "version", written);
                    String text = value instanceof StringValue(String given) ? given : "";
                    VersionConstraint.ofProvider(text);
                    return text;
                })
                .filter(text -> !text.isBlank());
    }

    private static Set<String> aliases(String localName, Arguments arguments) {
        Set<String> aliases = new LinkedHashSet<>();
        for (Expression element : arguments.list("configuration_aliases")) {
            arguments.traversal(element).ifPresent(traversal -> {
                String alias = MetaArguments.secondName(traversal);
                if (!traversal.root().equals(localName) || traversal.steps().size() != (alias.isEmpty() ? 0 : 1)) {
                    arguments
                            .diagnostics()
                            .error(
                                    element.range(),
                                    "Invalid configuration_aliases value",
                                    "Write " + localName + ".NAME for each alias.");
                } else if (!alias.isEmpty()) {
                    aliases.add(alias);
                }
            });
        }
        return Collections.unmodifiableSet(aliases);
    }
}
