package dev.loam.engine.value;

import java.text.BreakIterator;
import java.util.Locale;
import java.util.Optional;

/** What is certain about an unknown. The prefix is for strings, the bounds for numbers, the lengths for collections. */
public record Refinement(
        boolean notNull, String prefix, Optional<Bound> lower, Optional<Bound> upper, int minLength, int maxLength) {
    public static final Refinement NONE =
            new Refinement(false, "", Optional.empty(), Optional.empty(), 0, Integer.MAX_VALUE);

    /** Characters that no later one is expected to join. */
    private static final String DELIMITERS = "-_:;/\\,.(){}[]|?!~ \t@#$%^&*+\"'";

    public record Bound(NumberValue value, boolean inclusive) {}

    public Refinement withNotNull() {
        return new Refinement(true, prefix, lower, upper, minLength, maxLength);
    }

    /** Drops the end of the text where what follows could still combine with it. */
    public Refinement withPrefix(String text) {
        String normal = Text.normalize(text);
        if (normal.isEmpty() || DELIMITERS.indexOf(normal.charAt(normal.length() - 1)) >= 0) {
            return withWholePrefix(normal);
        }
        return withWholePrefix(normal.substring(0, lastCharacterStart(normal)));
    }

    /** For a prefix that already came from a refinement. */
    public Refinement withWholePrefix(String text) {
        return new Refinement(notNull, text, lower, upper, minLength, maxLength);
    }

    private static int lastCharacterStart(String text) {
        if (text.chars().allMatch(unit -> unit < 0x80 && unit != '\r')) {
            return text.length() - 1;
        }
        BreakIterator characters = BreakIterator.getCharacterInstance(Locale.ROOT);
        characters.setText(text);
        characters.last();
        return characters.previous();
    }

    public Refinement withBounds(Optional<Bound> newLower, Optional<Bound> newUpper) {
        return new Refinement(notNull, prefix, newLower, newUpper, minLength, maxLength);
    }

    public Refinement withLength(int min, int max) {
        return new Refinement(notNull, prefix, lower, upper, min, max);
    }

    /** False if the facts rule this value out. Its type is not looked at. */
    public boolean allows(Value value) {
        return switch (value.unmarked()) {
            case NullValue _ -> !notNull;
            case StringValue(String text) -> text.startsWith(prefix);
            case NumberValue number -> isWithin(number, lower, 1) && isWithin(number, upper, -1);
            case SetValue set
            when !set.hasKnownLength() -> minLength <= set.elements().size() && maxLength >= 1;
            case Sequence sequence -> allowsLength(sequence.elements().size());
            case Mapping mapping -> allowsLength(mapping.entries().size());
            case BoolValue _, UnknownValue _, MarkedValue _ -> true;
        };
    }

    private boolean allowsLength(int length) {
        return length >= minLength && length <= maxLength;
    }

    private static boolean isWithin(NumberValue number, Optional<Bound> bound, int side) {
        return bound.map(limit -> number.equals(limit.value())
                        ? limit.inclusive()
                        : Integer.signum(number.compareTo(limit.value())) == side)
                .orElse(true);
    }
}
