package dev.loam.engine.value;

import java.util.Optional;

/** What is certain about an unknown. The prefix is for strings, the bounds for numbers, the lengths for collections. */
public record Refinement(
        boolean notNull, String prefix, Optional<Bound> lower, Optional<Bound> upper, int minLength, int maxLength) {
    public static final Refinement NONE =
            new Refinement(false, "", Optional.empty(), Optional.empty(), 0, Integer.MAX_VALUE);

    public record Bound(NumberValue value, boolean inclusive) {}

    public Refinement withNotNull() {
        return new Refinement(true, prefix, lower, upper, minLength, maxLength);
    }

    /** Drops the end of the text where what follows could still combine with it. */
    public Refinement withPrefix(String text) {
        throw new UnsupportedOperationException();
    }

    public Refinement withBounds(Optional<Bound> newLower, Optional<Bound> newUpper) {
        return new Refinement(notNull, prefix, newLower, newUpper, minLength, maxLength);
    }

    public Refinement withLength(int min, int max) {
        return new Refinement(notNull, prefix, lower, upper, min, max);
    }
}
