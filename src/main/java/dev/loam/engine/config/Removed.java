package dev.loam.engine.config;

import dev.loam.engine.address.Target;
import dev.loam.engine.diagnostic.SourceRange;
import java.util.List;

/**
 * @param from relative to the module that holds the block, without instance keys, and known not to be declared
 * @param destroy whether the objects are deleted or only forgotten
 */
public record Removed(Target from, boolean destroy, List<Provisioner> provisioners, SourceRange range) {}
