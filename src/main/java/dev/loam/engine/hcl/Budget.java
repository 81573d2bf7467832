package dev.loam.engine.hcl;

import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.SourceRange;
import dev.loam.engine.value.Meter;

/** What one expression has produced so far, against the {@link Limits}. */
final class Budget {
    /** For each character, since a buffer doubles as it grows. */
    private static final long BUFFER_BYTES = 3;

    private long elements;
    private long characters;

    void spendElements(int count, SourceRange range) {
        elements += count;
        if (elements > Limits.PRODUCED_ELEMENTS) {
            throw exceeded(range, "The loops of one expression can produce " + Limits.PRODUCED_ELEMENTS + " elements.");
        }
    }

    void spendCharacters(int count, SourceRange range) {
        characters += count;
        Meter.spend(BUFFER_BYTES * count);
        if (characters > Limits.TEMPLATE_CHARACTERS) {
            throw exceeded(
                    range, "The templates of one expression can write " + Limits.TEMPLATE_CHARACTERS + " characters.");
        }
    }

    private static Limits.ExceededException exceeded(SourceRange range, String detail) {
        return new Limits.ExceededException(Diagnostic.error(range, "Result is too large", detail));
    }
}
