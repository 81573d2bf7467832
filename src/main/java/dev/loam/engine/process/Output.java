package dev.loam.engine.process;

import java.nio.charset.StandardCharsets;
import java.util.function.Consumer;

/** Splits what a process prints into lines, and keeps the end of it. */
final class Output {
    private static final int LONGEST_LINE = 64 * 1024;
    private static final int KEPT = 8 * 1024;

    private final java.io.ByteArrayOutputStream line = new java.io.ByteArrayOutputStream();
    private final StringBuilder tail = new StringBuilder();
    private Consumer<String> lines;
    private long size;
    private int crashRoom = -1;

    Output(Consumer<String> lines) {
        this.lines = lines;
    }

    /** Returns how many bytes there have been in all. */
    synchronized long add(byte[] bytes, int length) {
        int start = 0;
        for (int at = 0; at < length; at++) {
            if (bytes[at] == '\n') {
                line.write(bytes, start, at - start);
                start = at + 1;
                endLine();
            }
        }
        line.write(bytes, start, length - start);
        if (line.size() >= LONGEST_LINE) {
            endLine();
        }
        size += length;
        return size;
    }

    /** Passes on an unfinished line, and no more after it. */
    synchronized void finish() {
        if (line.size() > 0) {
            endLine();
        }
        lines = _ -> {};
    }

    synchronized String tail() {
        String text = tail + line.toString(StandardCharsets.UTF_8);
        // A secret that is cut in two would not be recognised, so a cut takes the rest of the word.
        return text.length() <= KEPT
                ? text.strip()
                : text.substring(text.length() - KEPT)
                        .replaceFirst("^\\S++\\s(?=\\s*\\S)", "")
                        .strip();
    }

    private void endLine() {
        String text = line.toString(StandardCharsets.UTF_8);
        line.reset();
        keep(text);
        lines.accept(text.endsWith("\r") ? text.substring(0, text.length() - 1) : text);
    }

    /** A Go crash gives its cause first and then pages of stacks, so its beginning is what to keep. */
    private void keep(String text) {
        if (crashRoom < 0 && (text.startsWith("panic: ") || text.startsWith("fatal error: "))) {
            crashRoom = KEPT / 2;
        }
        if (crashRoom > 0) {
            tail.append(
                            text,
                            0,
                            text.length() <= crashRoom ? text.length() : Math.max(0, text.lastIndexOf(' ', crashRoom)))
                    .append('\n');
            crashRoom = Math.max(0, crashRoom - text.length() - 1);
        } else if (crashRoom < 0) {
            tail.append(text).append('\n');
        }
        if (tail.length() > 2 * KEPT) {
            tail.delete(0, tail.length() - KEPT - 1);
        }
    }
}
