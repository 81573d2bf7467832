package dev.loam.engine.diagnostic;

import java.util.Collection;
import java.util.Comparator;
import org.apache.commons.text.similarity.LevenshteinDistance;

public final class Suggestion {
    private static final LevenshteinDistance NEAR = new LevenshteinDistance(2);

    /** Past this many, a file full of mistakes would cost their product. */
    private static final int MOST_CANDIDATES = 2500;

    private Suggestion() {}

    /** A sentence to append, with its leading space, or nothing if no candidate is near. */
    public static String didYouMean(String given, Collection<String> candidates) {
        if (candidates.size() > MOST_CANDIDATES) {
            return "";
        }
        return candidates.stream()
                .filter(candidate -> NEAR.apply(given, candidate) >= 0)
                .min(Comparator.comparing((String candidate) -> NEAR.apply(given, candidate))
                        .thenComparing(Comparator.naturalOrder()))
                .map(candidate -> " Did you mean \"" + candidate + "\"?")
                .orElse("");
    }
}
