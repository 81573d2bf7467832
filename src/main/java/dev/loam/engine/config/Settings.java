package dev.loam.engine.config;

import dev.loam.engine.address.ProviderSource;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.Diagnostics;
import dev.loam.engine.diagnostic.SourceRange;
import dev.loam.engine.hcl.Body;
import dev.loam.engine.hcl.BodySchema;
import dev.loam.engine.hcl.Evaluator;
import dev.loam.engine.hcl.Expression;
import dev.loam.engine.value.StringValue;
import dev.loam.engine.value.Text;
import dev.loam.engine.value.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What the {@code terraform} blocks of one module say, with its override files' blocks laid over them. */
final class Settings {
    private static final Version LANGUAGE_VERSION = new Version(1, 11, 5, "", "");
    private static final BodySchema SCHEMA = BodySchema.of("required_version", "experiments", "language")
            .block("backend", "type")
            .block("cloud")
            .block("required_providers")
            .block("provider_meta", "provider")
            .block("encryption");

    private final Diagnostics diagnostics;
    private final Map<String, ProviderRequirement> requiredProviders = new LinkedHashMap<>();
    private final Map<String, Body> providerMetas = new LinkedHashMap<>();
    private final Map<String, Body.Block> singular = new HashMap<>();

    Settings(List<Body.Block> primary, List<Body.Block> overrides, Diagnostics diagnostics) {
        this.diagnostics = diagnostics;
        List<Expression> versions = read(primary, false);
        List<Expression> overriding = read(overrides, true);
        (overriding.isEmpty() ? versions : overriding).forEach(this::checkVersion);
        warnOfDuplicateSources();
    }

    Map<String, ProviderRequirement> requiredProviders() {
        return Collections.unmodifiableMap(requiredProviders);
    }

    Map<String, Body> providerMetas() {
        return Collections.unmodifiableMap(providerMetas);
    }

    /** The {@code backend} or the {@code cloud} block. */
    Optional<Body.Block> storage() {
        return Optional.ofNullable(singular.get("backend"));
    }

    Optional<SourceRange> encryption() {
        return Optional.ofNullable(singular.get("encryption")).map(Body.Block::header);
    }

    /** Gives the version constraints. */
    private List<Expression> read(List<Body.Block> blocks, boolean overrides) {
        List<Expression> versions = new ArrayList<>();
        for (Body.Block block : blocks) {
            Arguments arguments = Arguments.of(block.body(), SCHEMA, diagnostics);
            arguments.expression("required_version").ifPresent(versions::add);
            arguments.keyword("language", "TF2021");
            arguments.refuse(
                    "Module uses experimental features",
                    "is for development builds of OpenTofu. Remove it.",
                    "experiments");
            arguments.content().blocks().forEach(inner -> add(inner, overrides));
        }
        return versions;
    }

    private void add(Body.Block block, boolean overrides) {
        String kind = block.type().equals("cloud") ? "backend" : block.type();

        if (kind.equals("provider_meta")) {
            String provider = block.labels().getFirst();
            kind += " " + Text.quote(provider);
            ProviderBlocks.checkLocalName(provider, block.header(), diagnostics);
            block.body()
                    .attributes(diagnostics)
                    .values()
                    .forEach(given -> diagnostics.attempt(() -> Evaluator.constant(given.expression())));
            providerMetas.put(provider, block.body());
        } else if (kind.equals("required_providers")) {
            block.body()
                    .attributes(diagnostics)
                    .forEach((name, entry) ->
                            requiredProviders.put(name, ProviderBlocks.requirement(entry, block.body(), diagnostics)));
        }
        Body.Block earlier = singular.put(kind, block);
        if (earlier != null && !overrides) {
            diagnostics.error(
                    block.header(),
                    "Duplicate " + kind + " configuration",
                    "A module can have only one, and there is one at " + earlier.header() + ".");
        }
    }

    private void checkVersion(Expression written) {
        Arguments.attemptAt(
                        written.range(),
                        diagnostics,
                        () -> Arguments.convert(Evaluator.constant(written), Type.STRING, "required_version", written))
                .flatMap(value -> value instanceof StringValue(String text)
                        ? Arguments.attemptAt(written.range(), diagnostics, () -> VersionConstraint.ofModule(text))
                        : Optional.empty())
                .filter(constraint -> !constraint.allows(LANGUAGE_VERSION))
                .ifPresent(constraint -> diagnostics.error(
                        written.range(),
                        "Unsupported OpenTofu Core version",
                        "Loam speaks the language of OpenTofu " + LANGUAGE_VERSION + ", which \"" + constraint
                                + "\" rules out."));
    }

    private void warnOfDuplicateSources() {
        Map<ProviderSource, String> names = new HashMap<>();
        requiredProviders.forEach((name, requirement) -> {
            String earlier = names.putIfAbsent(requirement.source(), name);
            if (earlier != null) {
                diagnostics.add(Diagnostic.warning(
                        requirement.range(),
                        "Duplicate required provider",
                        requirement.source() + " is already required as \"" + earlier
                                + "\". Use one name, and aliases for more configurations."));
            }
        });
    }
}
