package dev.loam.operator.report;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The usual ways in which a program rewrites a text that it prints. Decoding finds every variant of each, which encoding the secret would not. */
enum Encoding {
    URL("(?:%\\p{XDigit}{2})++", escape -> utf8(HexFormat.of().parseHex(escape.replace("%", "")))),
    BACKSLASH("(?:\\\\x\\p{XDigit}{2})++|\\\\(?:u\\p{XDigit}{4}|[nrt\\p{Punct} ])", Encoding::backslashed),
    HTML("&(?:amp|lt|gt|quot|apos|#\\d{2,4});", Encoding::entity),
    BASE64(
            "[A-Za-z0-9+/_-]{6,}+",
            4,
            digits -> Base64.getDecoder()
                    .decode(digits.replace('-', '+')
                            .replace('_', '/')
                            .substring(0, digits.length() - (digits.length() % 4 == 1 ? 1 : 0)))),
    HEX(
            "\\p{XDigit}[\\p{XDigit} :]{6,}\\p{XDigit}",
            2,
            digits -> HexFormat.of().parseHex(digits, 0, digits.length() & ~1));

    /**
     * What a part of a text says once it is decoded.
     *
     * @param starts where each character began in the encoded text, and where the last ended; empty if they stand or fall together
     */
    record Reading(String text, int start, int end, List<Integer> starts) {
        boolean isBlock() {
            return starts.isEmpty();
        }

        int startOf(int index) {
            return isBlock() ? start : starts.get(index);
        }

        int endOf(int index) {
            return isBlock() ? end : starts.get(index);
        }
    }

    private static final Pattern LEGIBLE = Pattern.compile("[\\P{Cc}\\n\\r\\t&&[^\\uFFFD]]{4,}");

    @SuppressWarnings("ImmutableEnumChecker") // It holds no state.
    private final Function<String, List<Reading>> reader;

    /** For escapes, which stand among plain text. */
    Encoding(String escape, UnaryOperator<String> meaning) {
        Pattern pattern = Pattern.compile(escape);
        reader = text -> unescaped(text, pattern.matcher(text), meaning);
    }

    /** For blocks of digits. What comes before a block may look like digits too, so each place within a group is tried as its start. */
    Encoding(String block, int group, Function<String, byte[]> decoder) {
        Pattern pattern = Pattern.compile(block);
        reader = text -> {
            List<Reading> readings = new ArrayList<>();
            for (Matcher found = pattern.matcher(text); found.find(); ) {
                String digits = found.group().replace(" ", "").replace(":", "");
                for (int skip = 0; skip < Math.min(group, digits.length()); skip++) {
                    for (Matcher part = legible(decoder.apply(digits.substring(skip))); part.find(); ) {
                        readings.add(new Reading(part.group(), found.start(), found.end(), List.of()));
                    }
                }
            }
            return readings;
        };
    }

    List<Reading> read(String text) {
        return reader.apply(text);
    }

    private static Matcher legible(byte[] bytes) {
        return LEGIBLE.matcher(utf8(bytes));
    }

    private static List<Reading> unescaped(String text, Matcher escapes, UnaryOperator<String> meaning) {
        StringBuilder plain = new StringBuilder();
        List<Integer> starts = new ArrayList<>();
        int next = 0;
        while (escapes.find()) {
            plain.append(text, next, escapes.start());
            IntStream.range(next, escapes.start()).forEach(starts::add);
            String decoded = meaning.apply(escapes.group());
            plain.append(decoded);
            for (int at = 0; at < decoded.length(); at++) {
                starts.add(escapes.start() + at * (escapes.end() - escapes.start()) / decoded.length());
            }
            next = escapes.end();
        }
        if (next == 0) {
            return List.of();
        }
        IntStream.rangeClosed(next, text.length()).forEach(starts::add);
        return List.of(new Reading(plain.append(text, next, text.length()).toString(), 0, text.length(), starts));
    }

    private static String backslashed(String escape) {
        return switch (escape.charAt(1)) {
            case 'x' -> utf8(HexFormat.of().parseHex(escape.replace("\\x", "")));
            case 'u' -> Character.toString(HexFormat.fromHexDigits(escape.substring(2)));
            case 'n' -> "\n";
            case 'r' -> "\r";
            case 't' -> "\t";
            default -> escape.substring(1);
        };
    }

    private static String entity(String escape) {
        return switch (escape) {
            case "&amp;" -> "&";
            case "&lt;" -> "<";
            case "&gt;" -> ">";
            case "&quot;" -> "\"";
            case "&apos;" -> "'";
            default -> Character.toString(Integer.parseInt(escape.substring(2, escape.length() - 1)));
        };
    }

    private static String utf8(byte[] bytes) {
        return new String(bytes, StandardCharsets.UTF_8);
    }
}
