package dev.loam.engine.analysis;

import dev.loam.engine.address.ModulePath;
import dev.loam.engine.address.ProviderBlock;
import dev.loam.engine.address.ProviderSource;
import dev.loam.engine.config.ModuleTree;
import dev.loam.engine.config.ProviderRequirement;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.hcl.Expression;
import java.util.List;
import java.util.Optional;

/**
 * A call such as {@code provider::aws::arn_parse}.
 *
 * @param block the written block that configures the provider, if there is one; otherwise the function runs unconfigured
 */
public record ProviderFunction(ProviderSource source, Optional<ProviderBlock> block, String name) {
    private static final String NAMESPACE = "provider::";

    public static boolean isNamedBy(Expression.Call call) {
        return call.name().startsWith(NAMESPACE);
    }

    static ProviderFunction of(Expression.Call call, ModulePath module, ModuleTree tree) {
        List<String> parts = List.of(call.name().split("::"));
        if (parts.size() < 3 || parts.size() > 4) {
            throw Diagnostic.error(
                            call.range(),
                            "Invalid function name",
                            "A provider's function is called as provider::NAME::FUNCTION or provider::NAME::ALIAS::FUNCTION.")
                    .exception();
        }
        ProviderRequirement required = tree.module(module).requiredProviders().get(parts.get(1));
        if (required == null) {
            throw Diagnostic.error(
                            call.range(),
                            "Unknown function provider",
                            "To call its functions, list the provider \"%s\" in this module's required_providers."
                                    .formatted(parts.get(1)))
                    .exception();
        }
        ProviderResolver resolver = new ProviderResolver(tree);
        Optional<String> alias = parts.size() == 4 ? Optional.of(parts.get(2)) : Optional.empty();
        ProviderBlock block = resolver.find(module, required.source(), alias)
                .orElseThrow(() -> Diagnostic.error(
                                call.range(),
                                "Unknown function provider",
                                "The provider \"%s\" has no block with the alias \"%s\"."
                                        .formatted(parts.get(1), parts.get(2)))
                        .exception())
                .block();
        return new ProviderFunction(
                required.source(),
                resolver.declaration(block)
                        .filter(written -> written.forEach().isEmpty())
                        .map(_ -> block),
                parts.getLast());
    }
}
