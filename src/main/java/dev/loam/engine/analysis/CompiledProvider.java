package dev.loam.engine.analysis;

import dev.loam.engine.address.ProviderBlock;
import dev.loam.engine.config.ProviderDeclaration;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.schema.DecodedBody;
import dev.loam.engine.schema.Schema;
import java.util.List;
import java.util.Optional;

/**
 * A provider block, read against its schema.
 *
 * @param body empty for an implied block
 * @param problems these count only once the provider is needed, as tofu never reads an unused block
 */
public record CompiledProvider(
        ProviderBlock block,
        Schema schema,
        Optional<ProviderDeclaration> declaration,
        Optional<DecodedBody> body,
        List<Diagnostic> problems) {}
