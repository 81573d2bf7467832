package dev.loam.engine.builtin;

import dev.loam.engine.hcl.Hcl;
import dev.loam.engine.value.BoolValue;
import dev.loam.engine.value.Mapping;
import dev.loam.engine.value.MarkedValue;
import dev.loam.engine.value.NullValue;
import dev.loam.engine.value.NumberValue;
import dev.loam.engine.value.Sequence;
import dev.loam.engine.value.StringValue;
import dev.loam.engine.value.Text;
import dev.loam.engine.value.UnknownValue;
import dev.loam.engine.value.Value;
import dev.loam.engine.value.ValueException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** Writes known values as source text, laid out as {@code tofu fmt} would. */
final class SourceWriter {
    private static final class Line {
        /** Empty on a line that assigns nothing. */
        String key = "";

        final StringBuilder text = new StringBuilder();
        int opened;

        boolean aligns() {
            return !key.isEmpty() && opened == 0;
        }

        int width() {
            return key.codePointCount(0, key.length());
        }
    }

    private final List<Line> lines = new ArrayList<>(List.of(new Line()));

    private SourceWriter() {}

    static String expression(Value value) {
        SourceWriter writer = new SourceWriter();
        writer.write(value);
        return writer.layOut();
    }

    static String attributes(Mapping values) {
        SourceWriter writer = new SourceWriter();
        writer.writeEntries(values);
        return writer.layOut();
    }

    private void write(Value value) {
        switch (value) {
            case NullValue _ -> append("null", 0);
            case BoolValue truth -> append(String.valueOf(truth.isTrue()), 0);
            case NumberValue number -> append(number.toString(), 0);
            case StringValue(String text) -> append(Text.quote(text), 0);
            case Sequence sequence -> {
                append("[", 1);
                String separator = "";
                for (Value element : sequence.elements()) {
                    append(separator, 0);
                    write(element);
                    separator = ", ";
                }
                append("]", -1);
            }
            case Mapping mapping -> {
                append("{", 1);
                if (!mapping.entries().isEmpty()) {
                    lines.add(new Line());
                    writeEntries(mapping);
                }
                append("}", -1);
            }
            case UnknownValue _, MarkedValue _ -> throw new ValueException("input is not wholly known");
        }
    }

    private void writeEntries(Mapping mapping) {
        mapping.entries().forEach((key, value) -> {
            lines.getLast().key = Hcl.isIdentifier(key) ? key : Text.quote(key);
            write(value);
            lines.add(new Line());
        });
    }

    private void append(String text, int opened) {
        lines.getLast().text.append(text);
        lines.getLast().opened += opened;
    }

    /** All the brackets that one line leaves open count as one level of indentation. */
    private String layOut() {
        List<String> laidOut = new ArrayList<>();
        Deque<Integer> levels = new ArrayDeque<>();
        int column = 0;
        for (int at = 0; at < lines.size(); at++) {
            Line line = lines.get(at);
            if (at == 0 || !line.aligns() || !lines.get(at - 1).aligns()) {
                column = lines.subList(at, lines.size()).stream()
                        .takeWhile(Line::aligns)
                        .mapToInt(Line::width)
                        .max()
                        .orElse(line.width());
            }
            for (int closing = -line.opened; closing > 0; ) {
                closing -= levels.pop();
                if (closing < 0) {
                    levels.push(-closing);
                }
            }
            String assignment = line.key.isEmpty() ? "" : line.key + " ".repeat(column - line.width()) + " = ";
            laidOut.add("  ".repeat(levels.size()) + assignment + line.text);
            if (line.opened > 0) {
                levels.push(line.opened);
            }
        }
        return String.join("\n", laidOut);
    }
}
