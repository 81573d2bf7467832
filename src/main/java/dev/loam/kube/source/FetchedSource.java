package dev.loam.kube.source;

import java.util.Map;
import java.util.Set;

/**
 * A Stack's source as it stands now.
 *
 * @param revision for status; it owes nothing to a Secret
 * @param pins to be kept with the run's own pins, whose keys differ
 * @param tokens for the run's inputs: those given, and the Stack's Git credential for its modules on the same server
 * @param secrets the text of what came from Secrets, to be hidden wherever it turns up
 */
public record FetchedSource(
        String revision, SourceFiles files, Map<String, String> pins, Map<String, String> tokens, Set<String> secrets) {
    /** See {@link SourceFiles#digest}. */
    public String digest() {
        return files.digest();
    }

    @Override
    public String toString() {
        return revision;
    }
}
