package dev.loam.engine.install;

/** What to take from a repository. */
public sealed interface GitReference {
    record DefaultBranch() implements GitReference {}

    record Branch(String name) implements GitReference {}

    record Tag(String name) implements GitReference {}

    record Commit(String hash) implements GitReference {}

    /** A module's {@code ?ref=}: a branch, a tag, or the start of a commit's hash. */
    record Any(String name) implements GitReference {}
}
