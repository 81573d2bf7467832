package dev.loam.engine.diagnostic;

/** A file's text under the name that messages show. Compared by identity, so that ranges are cheap to hash. */
public final class SourceFile {
    private final String name;
    private final String text;
    private final boolean secret;

    public SourceFile(String name, String text) {
        this(name, text, false);
    }

    public SourceFile(String name, String text, boolean secret) {
        this.name = name;
        this.text = text;
        this.secret = secret;
    }

    /** Whether it came from a Kubernetes Secret. */
    public boolean isSecret() {
        return secret;
    }

    public String name() {
        return name;
    }

    public String text() {
        return text;
    }

    /** The one-based number of the line that holds the offset. */
    public int lineAt(int offset) {
        int line = 1;
        for (int at = text.indexOf('\n'); at >= 0 && at < offset; at = text.indexOf('\n', at + 1)) {
            line++;
        }
        return line;
    }

    public int lineStart(int offset) {
        return text.lastIndexOf('\n', offset - 1) + 1;
    }

    public int lineEnd(int offset) {
        int end = text.indexOf('\n', offset);
        return end < 0 ? text.length() : end;
    }
}
