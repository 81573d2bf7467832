package dev.loam.engine.plan;

import dev.loam.engine.address.ObjectAddress;
import dev.loam.engine.address.ProviderBlock;
import dev.loam.engine.address.ProviderInstance;
import dev.loam.engine.address.ProviderSource;
import dev.loam.engine.analysis.ProviderResolver;
import dev.loam.engine.config.ModuleTree;
import dev.loam.engine.state.State;
import dev.loam.engine.state.StoredObject;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** Terraform wrote its own registry's host into states. Such a provider is OpenTofu's, unless the configuration asks for that host. */
final class RegistryAliases {
    private static final String TERRAFORM_HOST = "registry.terraform.io";

    private RegistryAliases() {}

    static State resolve(State state, ModuleTree tree) {
        if (state.objects().values().stream()
                .noneMatch(object -> object.provider().source().host().equals(TERRAFORM_HOST))) {
            return state;
        }
        Set<ProviderSource> required = ProviderResolver.requirements(tree).keySet();
        Map<ObjectAddress, StoredObject> objects = new HashMap<>(state.objects());
        objects.replaceAll((_, object) -> {
            ProviderBlock block = object.provider().block();
            ProviderSource source = block.source();
            if (!source.host().equals(TERRAFORM_HOST) || required.contains(source)) {
                return object;
            }
            ProviderInstance provider = new ProviderBlock(
                            block.module(),
                            new ProviderSource(ProviderSource.DEFAULT_HOST, source.namespace(), source.type()),
                            block.alias())
                    .instance(object.provider().key());
            return new StoredObject(
                    provider,
                    object.tainted(),
                    object.schemaVersion(),
                    object.attributes(),
                    object.flatAttributes(),
                    object.sensitivePaths(),
                    object.privateData(),
                    object.dependencies(),
                    object.createBeforeDestroy(),
                    object.otherFields());
        });
        return new State(objects, state.outputs());
    }
}
