package dev.loam.engine.diagnostic;

import java.util.Collection;
import java.util.Comparator;
import org.apache.commons.text.similarity.LevenshteinDistance;

public final class Suggestion {
    private static final LevenshteinDistance NEAR = new LevenshteinDistance(2);

    private Suggestion() {}

    /** A sentence to append, with its leading space, or nothing if no candidate is near. */
    public static String didYouMean(String given, Collection<String> candidates) {
        return candidates.stream()
                .filter(candidate -> NEAR.apply(given, candidate) >= 0)
                .min(Comparator.comparing((String candidate) -> NEAR.apply(given, candidate))
                        .thenComparing(Comparator.naturalOrder()))
                .map(candidate -> " Did you mean \"" + candidate + "\"?")
                .orElse("");
    }
}
