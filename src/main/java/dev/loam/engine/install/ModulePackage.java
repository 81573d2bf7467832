package dev.loam.engine.install;

/**
 * A module with the whole package that it came in, since {@code ../} may reach its siblings.
 *
 * @param revision the version, the commit or the digest, for people
 * @param pin to be handed back, to get these files again
 */
public record ModulePackage(FileTree tree, String directory, String revision, String pin) {}
