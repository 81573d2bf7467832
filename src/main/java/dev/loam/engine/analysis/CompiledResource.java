package dev.loam.engine.analysis;

import dev.loam.engine.address.InstanceKey;
import dev.loam.engine.address.Resource;
import dev.loam.engine.address.ResourceBlock;
import dev.loam.engine.config.Import;
import dev.loam.engine.config.Lifecycle;
import dev.loam.engine.config.ResourceDeclaration;
import dev.loam.engine.diagnostic.SourceRange;
import dev.loam.engine.provider.ProviderSchema;
import dev.loam.engine.schema.DecodedBody;
import dev.loam.engine.schema.Schema;
import dev.loam.engine.value.ValuePath;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A resource block, joined to its provider and read against its schema.
 *
 * @param provisionedAfter its own instances that its provisioners name, such as the first node of a cluster
 */
public record CompiledResource(
        ResourceBlock block,
        ResourceDeclaration declaration,
        ProviderBinding provider,
        ProviderSchema.ResourceType type,
        DecodedBody body,
        Optional<DecodedBody> meta,
        List<ValuePath> ignoredPaths,
        List<LocalExec> provisioners,
        Set<InstanceKey> provisionedAfter,
        List<Import> imports) {
    public Resource.Mode mode() {
        return block.resource().mode();
    }

    public Schema schema() {
        return type.schema();
    }

    public Lifecycle lifecycle() {
        return declaration.lifecycle();
    }

    public SourceRange range() {
        return declaration.range();
    }

    public boolean hasConditions() {
        return !lifecycle().preconditions().isEmpty()
                || !lifecycle().postconditions().isEmpty();
    }
}
