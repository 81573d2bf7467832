package dev.loam.engine.value;

import java.util.ArrayList;
import java.util.List;

/** A value that does not fit its use. The message is a clause for a diagnostic, and quotes no hidden value. */
public final class ValueException extends RuntimeException {
    private final ValuePath path;
    private final boolean pastLimit;

    public ValueException(String problem) {
        this(ValuePath.ROOT, problem);
    }

    public ValueException(ValuePath path, String problem) {
        this(path, problem, false);
    }

    private ValueException(ValuePath path, String problem, boolean pastLimit) {
        super(problem, null, false, false);
        this.path = path;
        this.pastLimit = pastLimit;
    }

    public static ValueException pastLimit(String problem) {
        return new ValueException(ValuePath.ROOT, problem, true);
    }

    /** Where one of the {@link ValueLimits} refused it, tofu might have a result, so {@code try} must not fall back. */
    public void throwIfPastLimit() {
        if (pastLimit) {
            throw this;
        }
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
        return new ValueException(other, String.valueOf(getMessage()), pastLimit);
    }

    /** The problem, after its path if it has one. */
    public String describe() {
        return (path.steps().isEmpty() ? "" : path + ": ") + getMessage();
    }
}
