package dev.loam.engine.config;

import dev.loam.engine.diagnostic.SourceRange;
import dev.loam.engine.hcl.Body;
import java.util.Optional;

/**
 * A {@code local-exec} provisioner; the loader refuses the other kinds.
 *
 * @param body without the meta-arguments
 * @param connection its own block, over the resource's
 */
public record Provisioner(
        Body body, Optional<Body> connection, boolean onDestroy, boolean continueOnFailure, SourceRange range) {}
