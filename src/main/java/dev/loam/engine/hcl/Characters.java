package dev.loam.engine.hcl;

import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.SourceRange;

/** The classes of characters that the syntax tells apart. */
final class Characters {
    /** Stands for bytes that are not UTF-8. They are harmless in a comment, and no valid text holds a lone surrogate. */
    static final char UNDECODABLE = (char) 0xDC80;

    private static final int VERTICAL_TILDE = 0x2E2F;

    private Characters() {}

    static boolean isDigit(int point) {
        return point >= '0' && point <= '9';
    }

    static boolean startsName(int point) {
        if (point < 0x80) {
            return (point >= 'a' && point <= 'z') || (point >= 'A' && point <= 'Z') || point == '_';
        }
        return Character.isUnicodeIdentifierStart(point) && point != VERTICAL_TILDE;
    }

    static boolean continuesName(int point) {
        if (point < 0x80) {
            return startsName(point) || isDigit(point) || point == '-';
        }
        return Character.isUnicodeIdentifierPart(point)
                && !Character.isIdentifierIgnorable(point)
                && point != VERTICAL_TILDE;
    }

    /** The end of the name that starts here, or the same offset if none does. */
    static int endOfName(String text, int start) {
        int at = start;
        while (at < text.length()) {
            int point = text.codePointAt(at);
            if (!(at == start ? startsName(point) : continuesName(point))) {
                break;
            }
            at += Character.charCount(point);
        }
        return at;
    }

    static boolean isSpace(char character) {
        return (character >= '\t' && character <= '\r') || character == 0x85 || Character.isSpaceChar(character);
    }

    static int leadingSpaces(String text) {
        int count = 0;
        while (count < text.length() && isSpace(text.charAt(count))) {
            count++;
        }
        return count;
    }

    static String stripLeading(String text) {
        return text.substring(leadingSpaces(text));
    }

    static String stripTrailing(String text) {
        int end = text.length();
        while (end > 0 && isSpace(text.charAt(end - 1))) {
            end--;
        }
        return text.substring(0, end);
    }

    static Diagnostic undecodable(SourceRange range) {
        return Diagnostic.error(
                range, "Invalid character encoding", "These bytes are not UTF-8. Save the file as UTF-8.");
    }

    static Diagnostic unexpected(int point, SourceRange range) {
        if (point == UNDECODABLE) {
            return undecodable(range);
        }
        String advice = switch (point) {
            case '\'', '`' -> "Strings are written in double quotes, or as a heredoc.";
            case 0x2018, 0x2019, 0x201C, 0x201D -> "This is a typographic quote. Use a straight double quote.";
            case ';' -> "Separate arguments with new lines, and the items of a collection with commas.";
            case '&', '|', '^', '~' -> "There are no bitwise operators. The logical ones are &&, || and !.";
            case '$' -> "Outside a string, write the expression without ${ and } around it.";
            case '\r' -> "A carriage return has no line feed after it. End lines with LF or CRLF.";
            case 0xA0 -> "This is a no-break space. Use an ordinary one.";
            default -> "The character U+%04X has no meaning outside strings and comments.".formatted(point);
        };
        return Diagnostic.error(range, "Invalid character", advice);
    }
}
