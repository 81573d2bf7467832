package dev.loam.engine.config;

import dev.loam.engine.address.ProviderSource;
import dev.loam.engine.address.Resource;
import dev.loam.engine.diagnostic.SourceRange;
import dev.loam.engine.hcl.Body;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The files of one directory, with overrides merged. Maps keep the order of the source.
 *
 * @param directory what {@code path.module} gives: relative to the working directory, "." for the root
 * @param resources the data sources inside check blocks too
 * @param providerMetas by the provider's local name
 * @param encryption where the {@code encryption} block is, if there is one
 */
public record ModuleDefinition(
        String directory,
        Map<String, Variable> variables,
        Map<String, Local> locals,
        Map<String, Output> outputs,
        Map<Resource, ResourceDeclaration> resources,
        Map<String, ModuleCall> calls,
        Map<ProviderName, ProviderDeclaration> providers,
        Map<String, ProviderRequirement> requiredProviders,
        Map<String, Body> providerMetas,
        Map<String, Check> checks,
        List<Moved> moved,
        List<Import> imports,
        List<Removed> removed,
        Optional<Backend> backend,
        Optional<SourceRange> encryption) {
    public ProviderSource providerSource(String localName) {
        ProviderRequirement requirement = requiredProviders.get(localName);
        return requirement == null ? ProviderSource.implied(localName) : requirement.source();
    }
}
