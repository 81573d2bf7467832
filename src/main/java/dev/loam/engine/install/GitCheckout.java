package dev.loam.engine.install;

import java.util.SortedMap;

/**
 * @param name the branch or the tag; empty if a commit was asked for
 * @param submodules the commit of each by its path; their files are not in the tree
 */
public record GitCheckout(String name, String commit, FileTree tree, SortedMap<String, String> submodules) {
    /** As Flux writes it: {@code main@sha1:...}. */
    public String revision() {
        return (name.isEmpty() ? "" : name + "@") + "sha1:" + commit;
    }
}
