package dev.loam.engine.diagnostic;

/** The characters from {@code start} up to, but without, {@code end}. */
public record SourceRange(SourceFile file, int start, int end) {
    public SourceRange through(SourceRange last) {
        return new SourceRange(file, start, last.end);
    }

    public String text() {
        return file.text().substring(start, end);
    }

    public int line() {
        return file.lineAt(start);
    }

    @Override
    public String toString() {
        return file.name() + ":" + line();
    }
}
