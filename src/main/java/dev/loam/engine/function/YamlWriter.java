package dev.loam.engine.function;

import dev.loam.engine.value.BoolValue;
import dev.loam.engine.value.Mapping;
import dev.loam.engine.value.MarkedValue;
import dev.loam.engine.value.NullValue;
import dev.loam.engine.value.NumberValue;
import dev.loam.engine.value.Sequence;
import dev.loam.engine.value.StringValue;
import dev.loam.engine.value.UnknownValue;
import dev.loam.engine.value.Value;
import dev.loam.engine.value.ValueLimits;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * The text of {@code yamlencode}. It ends up in attributes, where any other quoting or folding would be a change to the
 * infrastructure, and no Java emitter lays it out in this way.
 */
final class YamlWriter {
    private static final int WIDTH = 80;
    private static final int LONGEST_SIMPLE_KEY = 128;
    private static final String ESCAPED = "\0\7\b\t\n\13\f\r\33\"\\\205\u2028\u2029";
    private static final String ESCAPES = "0abtnvfre\"\\NLP";

    private final StringBuilder out = new StringBuilder();
    private int column;

    private YamlWriter() {}

    /** The value is wholly known and has no marks. */
    static String write(Value value) {
        YamlWriter writer = new YamlWriter();
        writer.node(value, 0);
        writer.startLine(0);
        boolean plain = value instanceof NullValue || value instanceof BoolValue || value instanceof NumberValue;
        return writer.out + (plain ? "...\n" : "");
    }

    /** Starts where the line has got to; further lines have the indent. */
    private void node(Value value, int indent) {
        switch (value) {
            case NullValue _ -> append("null");
            case BoolValue truth -> append(String.valueOf(truth.isTrue()));
            case NumberValue number -> append(number.toString());
            case StringValue(String text) -> string(text, Math.max(indent, 2));
            case Sequence sequence when sequence.elements().isEmpty() -> append("[]");
            case Mapping mapping when mapping.entries().isEmpty() -> append("{}");
            case Sequence sequence -> {
                boolean first = true;
                for (Value element : sequence.elements()) {
                    if (!first) {
                        startLine(indent);
                    }
                    first = false;
                    append("- ");
                    node(element, indent + 2);
                }
            }
            case Mapping mapping -> {
                boolean first = true;
                for (Map.Entry<String, Value> entry : mapping.entries().entrySet()) {
                    if (!first) {
                        startLine(indent);
                    }
                    first = false;
                    entry(entry.getKey(), entry.getValue(), indent);
                }
            }
            case UnknownValue _, MarkedValue _ -> throw new IllegalArgumentException("Unknown or marked");
        }
    }

    private void entry(String key, Value value, int indent) {
        if (key.codePoints().anyMatch(YamlWriter::isBreak)
                || key.getBytes(StandardCharsets.UTF_8).length > LONGEST_SIMPLE_KEY) {
            append("? ");
            string(key, indent + 2);
            startLine(indent);
            append(": ");
            node(value, indent + 2);
            return;
        }
        quoted(key, indent, false);
        append(":");
        int inner = indent + 2;
        if (value instanceof Sequence sequence && !sequence.elements().isEmpty()) {
            inner = indent;
            startLine(inner);
        } else if (value instanceof Mapping mapping && !mapping.entries().isEmpty()) {
            startLine(inner);
        } else {
            append(" ");
        }
        node(value, inner);
    }

    private void string(String text, int indent) {
        if (suitsBlock(text)) {
            block(text, indent);
        } else {
            quoted(text, indent, true);
        }
    }

    private static boolean suitsBlock(String text) {
        return text.contains("\n")
                && !text.endsWith(" ")
                && text.codePoints().allMatch(YamlWriter::isPrintable)
                && IntStream.range(1, text.length())
                        .noneMatch(at -> isBreak(text.charAt(at)) && text.charAt(at - 1) == ' ');
    }

    private void block(String text, int indent) {
        int last = text.length() - 1;
        append(text.charAt(0) == ' ' || isBreak(text.charAt(0)) ? "|2" : "|");
        append(!isBreak(text.charAt(last)) ? "-" : last == 0 || isBreak(text.charAt(last - 1)) ? "+" : "");
        startLine(0);
        for (int at = 0; at <= last; at++) {
            char symbol = text.charAt(at);
            if (column == 0 && !isBreak(symbol)) {
                startLine(indent);
            }
            out.append(symbol);
            column = isBreak(symbol) ? 0 : column + 1;
        }
    }

    private void quoted(String text, int indent, boolean folds) {
        append("\"");
        boolean escapesAll = text.startsWith("\uFEFF");
        for (int at = 0; at < text.length(); at += Character.charCount(text.codePointAt(at))) {
            int point = text.codePointAt(at);
            int named = ESCAPED.indexOf(point);
            if (named >= 0) {
                append("\\" + ESCAPES.charAt(named));
            } else if (escapesAll || !isPrintable(point)) {
                String digits = HexFormat.of().withUpperCase().toHexDigits(point);
                append(
                        point == 0xA0
                                ? "\\_"
                                : point <= 0xFF
                                        ? "\\x" + digits.substring(6)
                                        : point <= 0xFFFF ? "\\u" + digits.substring(4) : "\\U" + digits);
            } else if (point == ' '
                    && folds
                    && column > WIDTH
                    && at > 0
                    && at < text.length() - 1
                    && text.charAt(at - 1) != ' ') {
                startLine(indent);
                append(text.charAt(at + 1) == ' ' ? "\\" : "");
            } else {
                out.appendCodePoint(point);
                column++;
            }
        }
        append("\"");
    }

    private void startLine(int indent) {
        out.append(column > 0 ? "\n" : "").repeat(' ', indent);
        column = indent;
        ValueLimits.checkStringLength(out.length());
    }

    private void append(String text) {
        out.append(text);
        column += text.length();
        ValueLimits.checkStringLength(out.length());
    }

    private static boolean isBreak(int point) {
        return point == '\n' || point == '\r' || point == 0x85 || point == 0x2028 || point == 0x2029;
    }

    private static boolean isPrintable(int point) {
        return point == '\n' || (point >= ' ' && point <= '~') || (point >= 0xA0 && point <= 0xFFFD && point != 0xFEFF);
    }
}
