package dev.loam.engine.function;

import dev.loam.engine.value.ValueException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * RE2/J loops for ever when it folds the case of nine historic Cyrillic letters that are newer than its tables. Wide
 * ranges cover them, so they are cut out of the ranges of a pattern that ignores case.
 */
final class CaseFolding {
    private static final int FIRST = 0x1C80;
    private static final int LAST = 0x1C88;
    private static final Pattern IGNORES_CASE = Pattern.compile("\\(\\?[msU]*+i");
    private static final String CHARACTER = "(\\\\x\\{0*+\\p{XDigit}{1,6}}|\\\\x\\p{XDigit}{2}|\\\\[0-7]{1,3}|\\\\.|.)";
    private static final Pattern ITEM =
            Pattern.compile("^\\[\\^?|" + CHARACTER + "(?:-" + CHARACTER + ")?", Pattern.DOTALL);

    private CaseFolding() {}

    static String makeSafe(String source) {
        if (!source.contains("(?") || !IGNORES_CASE.matcher(source).find()) {
            return source;
        }
        StringBuilder safe = new StringBuilder();
        for (int start = 0; start < source.length(); ) {
            int end = Math.min(source.length(), PatternSize.endOfAtom(source, start) + 1);
            String atom = source.substring(start, end);
            safe.append(
                    atom.startsWith("[")
                            ? ITEM.matcher(atom).replaceAll(item -> Matcher.quoteReplacement(cut(item)))
                            : atom);
            start = end;
        }
        Matcher rest = Pattern.compile(CHARACTER, Pattern.DOTALL).matcher(safe);
        if (rest.results()
                .mapToInt(character -> point(character.group()))
                .anyMatch(point -> point >= FIRST && point <= LAST)) {
            throw new ValueException("a regular expression that ignores case cannot name the letters U+1C80 to U+1C88");
        }
        return safe.toString();
    }

    private static String cut(java.util.regex.MatchResult item) {
        if (item.group(2) == null || point(item.group(1)) >= FIRST || point(item.group(2)) < FIRST) {
            return item.group();
        }
        return item.group(1) + "-\\x{1c7f}" + (point(item.group(2)) > LAST ? "\\x{1c89}-" + item.group(2) : "");
    }

    /** Exact wherever it could be one of the nine. */
    private static int point(String character) {
        return character.startsWith("\\x{")
                ? Integer.parseInt(character, 3, character.length() - 1, 16)
                : character.codePointBefore(character.length());
    }
}
