package dev.loam.engine.config;

import dev.loam.engine.diagnostic.SourceRange;
import dev.loam.engine.hcl.Body;

/**
 * A {@code local-exec} provisioner; the loader refuses the other kinds.
 *
 * @param body without the meta-arguments
 */
public record Provisioner(Body body, boolean onDestroy, boolean continueOnFailure, SourceRange range) {}
