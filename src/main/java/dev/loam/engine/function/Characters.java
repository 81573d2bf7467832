package dev.loam.engine.function;

import com.ibm.icu.lang.UCharacter;
import com.ibm.icu.lang.UProperty;
import com.ibm.icu.text.BreakIterator;
import com.ibm.icu.util.ULocale;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A text as the language counts it: in grapheme clusters. */
final class Characters {
    private final String text;

    /** Where each starts, and then the end; absent if each {@code char} is one. */
    private final int @Nullable [] boundaries;

    Characters(String text) {
        this.text = text;
        this.boundaries = isSimple(text) ? null : isLatin(text) ? withLineEnds(text) : Unicode.boundaries(text);
    }

    int count() {
        return boundaries == null ? text.length() : boundaries.length - 1;
    }

    String slice(int from, int to) {
        return boundaries == null ? text.substring(from, to) : text.substring(boundaries[from], boundaries[to]);
    }

    private static boolean isSimple(String text) {
        return isLatin(text) && !text.contains("\r\n");
    }

    /** Combining marks start at U+0300. */
    private static boolean isLatin(String text) {
        for (int at = 0; at < text.length(); at++) {
            if (text.charAt(at) >= 0x300) {
                return false;
            }
        }
        return true;
    }

    private static int[] withLineEnds(String text) {
        return IntStream.rangeClosed(0, text.length())
                .filter(at -> !text.startsWith("\r\n", at - 1))
                .toArray();
    }

    private static final class Unicode {
        static int[] boundaries(String text) {
            BreakIterator breaks = BreakIterator.getCharacterInstance(ULocale.ROOT);
            breaks.setText(text);
            IntStream.Builder found = IntStream.builder().add(0);
            for (int start = 0, end = breaks.next(); end != BreakIterator.DONE; start = end, end = breaks.next()) {
                for (int at = start + 1; at < end; at++) {
                    if (startsConjunctPart(text, at)) {
                        found.add(at);
                    }
                }
                found.add(end);
            }
            return found.build().toArray();
        }

        /** tofu follows Unicode 15.0, which does not yet join Indic conjuncts into one cluster. */
        @SuppressWarnings("EnumOrdinal") // ICU numbers the values of this property by their order.
        private static boolean startsConjunctPart(String text, int at) {
            return UCharacter.getIntPropertyValue(text.codePointAt(at), UProperty.INDIC_CONJUNCT_BREAK)
                            == UCharacter.IndicConjunctBreak.CONSONANT.ordinal()
                    && UCharacter.getIntPropertyValue(text.codePointBefore(at), UProperty.GRAPHEME_CLUSTER_BREAK)
                            != UCharacter.GraphemeClusterBreak.PREPEND;
        }
    }
}
