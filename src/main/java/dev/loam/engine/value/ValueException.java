package dev.loam.engine.value;

import java.util.ArrayList;
import java.util.List;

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

    /** The same problem, seen from the value that holds the faulty one. */
    public ValueException under(ValuePath.Step step) {
        List<ValuePath.Step> steps = new ArrayList<>(path.steps());
        steps.addFirst(step);
        return at(new ValuePath(steps));
    }

    ValueException at(ValuePath other) {
        return new ValueException(other, String.valueOf(getMessage()));
    }

    /** The problem, after its path if it has one. */
    public String describe() {
        return (path.steps().isEmpty() ? "" : path + ": ") + getMessage();
    }
}
