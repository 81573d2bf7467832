package dev.loam.engine.config;

import dev.loam.engine.address.Resource;
import dev.loam.engine.diagnostic.SourceRange;
import dev.loam.engine.hcl.Body;
import dev.loam.engine.hcl.Expression;
import java.util.List;
import java.util.Optional;

/**
 * A {@code resource}, {@code data} or {@code ephemeral} block.
 *
 * @param body without the meta-arguments
 * @param provider as written, or as the type's first word implies
 * @param check the name of the check block that holds this data source
 */
public record ResourceDeclaration(
        Resource address,
        Body body,
        Repetition repetition,
        ProviderReference provider,
        List<Expression.Traversal> dependsOn,
        Lifecycle lifecycle,
        List<Provisioner> provisioners,
        Optional<Body> connection,
        Optional<String> check,
        SourceRange range) {}
