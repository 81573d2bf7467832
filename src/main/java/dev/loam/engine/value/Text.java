package dev.loam.engine.value;

import java.text.Normalizer;
import java.util.Comparator;

/** The language's rules for strings: NFC, and the order of UTF-8 bytes. */
public final class Text {
    /** The order of attribute names, map keys and string set elements. */
    public static final Comparator<String> ORDER = Text::compare;

    private Text() {}

    public static String normalize(String text) {
        for (int at = 0; at < text.length(); at++) {
            if (text.charAt(at) >= 0x300) {
                return Normalizer.normalize(text, Normalizer.Form.NFC);
            }
        }
        return text;
    }

    /** As a quoted string of the language, which is how addresses and plans show it. */
    public static String quote(String text) {
        StringBuilder quoted = new StringBuilder(text.length() + 2).append('"');
        for (int at = 0; at < text.length(); at += Character.charCount(text.codePointAt(at))) {
            int point = text.codePointAt(at);
            switch (point) {
                case '\n' -> quoted.append("\\n");
                case '\r' -> quoted.append("\\r");
                case '\t' -> quoted.append("\\t");
                case '"', '\\' -> quoted.append('\\').append((char) point);
                case '$', '%' -> quoted.repeat(point, text.startsWith("{", at + 1) ? 2 : 1);
                default -> {
                    if (isPrintable(point)) {
                        quoted.appendCodePoint(point);
                    } else {
                        quoted.append((point > 0xFFFF ? "\\U%08x" : "\\u%04x").formatted(point));
                    }
                }
            }
        }
        return quoted.append('"').toString();
    }

    public static boolean isPrintable(int point) {
        return switch (Character.getType(point)) {
            case Character.CONTROL,
                    Character.FORMAT,
                    Character.PRIVATE_USE,
                    Character.SURROGATE,
                    Character.UNASSIGNED,
                    Character.LINE_SEPARATOR,
                    Character.PARAGRAPH_SEPARATOR -> false;
            case Character.SPACE_SEPARATOR -> point == ' ';
            default -> true;
        };
    }

    private static int compare(String left, String right) {
        int shared = Math.min(left.length(), right.length());
        for (int at = 0; at < shared; at++) {
            if (left.charAt(at) != right.charAt(at)) {
                return Integer.compare(left.codePointAt(at), right.codePointAt(at));
            }
        }
        return left.length() - right.length();
    }
}
