package dev.loam.engine.function;

import java.util.Iterator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Parse;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;

/**
 * Parses YAML. The library refuses a tab between tokens and three escapes that the format allows, so a text with any of
 * them is parsed twice: first with stand-ins of the same length, to learn which of them lie inside a scalar.
 */
final class YamlEvents {
    private static final Pattern RARE_ESCAPE = Pattern.compile("\\\\[LP\t]");
    private static final Pattern ESCAPE = Pattern.compile("\\\\.");

    private YamlEvents() {}

    static Iterator<Event> of(String given) {
        String text = given.startsWith("\uFEFF") ? given.substring(1) : given;
        return parse(text.contains("\t") || RARE_ESCAPE.matcher(text).find() ? mended(text) : text)
                .iterator();
    }

    private static Iterable<Event> parse(String text) {
        // The library copies its window at each refill, which is quadratic in a long scalar unless one fill takes all.
        return new Parse(LoadSettings.builder()
                        .setCodePointLimit(Integer.MAX_VALUE)
                        .setBufferSize(text.length() + 2)
                        .build())
                .parseString(text);
    }

    private static String mended(String text) {
        String spaced = withoutSeparatingTabs(text);
        StringBuilder mended = new StringBuilder();
        int copied = 0;
        int copiedPoints = 0;
        try {
            for (Event event : parse(RARE_ESCAPE.matcher(spaced).replaceAll("\\\\n"))) {
                if (event instanceof ScalarEvent scalar) {
                    int startPoint = Math.max(
                            copiedPoints, scalar.getStartMark().orElseThrow().getIndex());
                    int endPoint = Math.max(
                            startPoint, scalar.getEndMark().orElseThrow().getIndex());
                    int start = text.offsetByCodePoints(copied, startPoint - copiedPoints);
                    int end = text.offsetByCodePoints(start, endPoint - startPoint);
                    String written = text.substring(start, end);
                    mended.append(spaced, copied, start)
                            .append(scalar.isDQuoted() ? withCommonEscapes(written) : written);
                    copied = end;
                    copiedPoints = endPoint;
                }
            }
        } catch (YamlEngineException | IllegalArgumentException _) {
            // The second pass meets the same mistake and reports it.
        }
        return mended.append(spaced, copied, text.length()).toString();
    }

    /** A tab in the indentation stays, and stays an error. */
    private static String withoutSeparatingTabs(String text) {
        char[] symbols = text.toCharArray();
        boolean indenting = true;
        for (int at = 0; at < symbols.length; at++) {
            indenting = symbols[at] == '\n' || (indenting && " \t-".indexOf(symbols[at]) >= 0);
            if (symbols[at] == '\t' && !indenting) {
                symbols[at] = ' ';
            }
        }
        return new String(symbols);
    }

    private static String withCommonEscapes(String quoted) {
        return ESCAPE.matcher(quoted)
                .replaceAll(escape -> Matcher.quoteReplacement(
                        switch (escape.group()) {
                            case "\\L" -> "\\u2028";
                            case "\\P" -> "\\u2029";
                            case "\\\t" -> "\\t";
                            default -> escape.group();
                        }));
    }
}
