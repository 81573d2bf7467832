package dev.loam.engine.diagnostic;

/** Diagnostics as people read them. No character of a file or a provider's message can steer the terminal. */
public final class DiagnosticText {
    private static final int LINES_SHOWN = 3;
    /** Of a long line, such as JSON without breaks, only this much before the range and after its start is shown. */
    private static final int COLUMNS_AROUND = 100;

    private static final String BOLD = "1";
    private static final String RED = "1;31";
    private static final String YELLOW = "1;33";
    private static final String UNDERLINED = "1;4";

    private final boolean colour;
    private final StringBuilder text = new StringBuilder();

    private DiagnosticText(boolean colour) {
        this.colour = colour;
    }

    /** Several lines, each with its line break. */
    public static String render(Diagnostic diagnostic, boolean colour) {
        DiagnosticText writer = new DiagnosticText(colour);
        writer.write(diagnostic);
        return writer.text.toString();
    }

    private void write(Diagnostic diagnostic) {
        text.append(diagnostic.isError() ? styled(RED, "Error: ") : styled(YELLOW, "Warning: "))
                .append(styled(BOLD, harmless(diagnostic.summary())))
                .append('\n');
        if (diagnostic.address().isPresent() || diagnostic.subject().isPresent()) {
            text.append('\n');
        }
        diagnostic
                .address()
                .ifPresent(address ->
                        line("  with " + address + (diagnostic.subject().isPresent() ? "," : "")));
        diagnostic.subject().ifPresent(this::excerpt);
        if (!diagnostic.values().isEmpty()) {
            line("    ├────────────────");
            diagnostic.values().forEach(sentence -> line("    │ " + sentence));
        }
        if (!diagnostic.detail().isBlank()) {
            text.append('\n');
            diagnostic.detail().lines().forEach(this::line);
        }
    }

    private void excerpt(SourceRange range) {
        SourceFile file = range.file();
        if (file.text().isEmpty()) {
            line("  in " + file.name());
            return;
        }
        int number = range.line();
        line("  on " + file.name() + " line " + number + ":");
        int start = range.start();
        for (int shown = 0; shown < LINES_SHOWN && (shown == 0 || start < range.end()); shown++) {
            int lineEnd = file.lineEnd(start);
            sourceLine(file, number + shown, start, Math.clamp(range.end(), start, lineEnd), shown == 0);
            start = lineEnd + 1;
        }
    }

    private void sourceLine(SourceFile file, int number, int start, int end, boolean first) {
        String source = file.text();
        int lineStart = file.lineStart(start);
        int lineEnd = file.lineEnd(start);
        if (lineEnd > start && source.charAt(lineEnd - 1) == '\r') {
            lineEnd--;
        }
        int from = Math.max(lineStart, start - COLUMNS_AROUND);
        int to = Math.min(lineEnd, start + COLUMNS_AROUND);
        int markEnd = Math.min(end, to);
        String before = "%4s: ".formatted(number) + (from > lineStart ? "..." : "") + code(source, from, start);
        String marked = code(source, start, markEnd);
        text.append(before)
                .append(styled(UNDERLINED, marked))
                .append(code(source, markEnd, to))
                .append(to < lineEnd ? "...\n" : "\n");
        if (!colour && first) {
            line(" ".repeat(width(before)) + "^".repeat(Math.max(1, width(marked))));
        }
    }

    private static String code(String source, int from, int to) {
        return harmless(source.substring(from, to)
                .replace("\t", "  ")
                .replace("\uFEFF", "")
                .replace("\r", ""));
    }

    private static int width(String text) {
        return text.codePointCount(0, text.length());
    }

    private void line(String content) {
        text.append(harmless(content)).append('\n');
    }

    private String styled(String style, String content) {
        return colour ? "\033[" + style + "m" + content + "\033[0m" : content;
    }

    /** Writes control characters, and those that reorder or hide text, as escapes. */
    public static String harmless(String text) {
        StringBuilder safe = new StringBuilder(text.length());
        text.codePoints().forEach(point -> {
            switch (Character.getType(point)) {
                case Character.CONTROL, Character.FORMAT, Character.LINE_SEPARATOR, Character.PARAGRAPH_SEPARATOR ->
                    safe.append(point == '\t' ? "\t" : (point > 0xFFFF ? "\\U%08x" : "\\u%04x").formatted(point));
                case Character.SURROGATE -> safe.append('\uFFFD');
                default -> safe.appendCodePoint(point);
            }
        });
        return safe.toString();
    }
}
