package dev.loam.engine.value;

/** A value that does not fit its use. The message is a clause for a diagnostic, and quotes no hidden value. */
public final class ValueException extends RuntimeException {
    private final ValuePath path;

    public ValueException(String problem) {
        this(ValuePath.ROOT, problem);
    }

    public ValueException(ValuePath path, String problem) {
        super(problem, null, false, false);
        this.path = path;
    }

    public ValuePath path() {
        return path;
    }

    /** The problem, after its path if it has one. */
    public String describe() {
        return (path.steps().isEmpty() ? "" : path + ": ") + getMessage();
    }
}
