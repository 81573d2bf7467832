package dev.loam.engine.value;

import java.util.List;

/** About how many bytes of the heap values take. */
public final class Weights {
    static final int STRING = 64;
    static final int NUMBER = 48;
    static final int COLLECTION = 160;

    /** Its place in the collection, and in the collection's type. */
    static final int MEMBER = 16;

    private Weights() {}

    /** With all its parts, each as often as it appears. Only the first call for a collection walks it. */
    public static long of(Value value) {
        return switch (value.unmarked()) {
            case StringValue(String text) -> STRING + text.length();
            case NumberValue number -> number.weight();
            case Sequence sequence -> sequence.weight();
            case Mapping mapping -> mapping.weight();
            default -> 0;
        };
    }

    static long ofCollection(List<Value> members) {
        long weight = COLLECTION;
        for (Value member : members) {
            weight += MEMBER + of(member);
        }
        return weight;
    }
}
