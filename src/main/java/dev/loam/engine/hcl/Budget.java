package dev.loam.engine.hcl;

import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.SourceRange;

/** What one expression has produced so far, against the {@link Limits}. */
final class Budget {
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
        if (characters > Limits.TEMPLATE_CHARACTERS) {
            throw exceeded(
                    range, "The templates of one expression can write " + Limits.TEMPLATE_CHARACTERS + " characters.");
        }
    }

    private static Limits.ExceededException exceeded(SourceRange range, String detail) {
        return new Limits.ExceededException(Diagnostic.error(range, "Result is too large", detail));
    }
}
