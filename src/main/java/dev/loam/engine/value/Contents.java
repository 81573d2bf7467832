package dev.loam.engine.value;

import java.util.List;
import java.util.Set;

/** What a collection holds at any depth, worked out once when it is made. */
record Contents(boolean whollyKnown, Set<Mark> marks, long size, int depth) {
    private static final Contents EMPTY = new Contents(true, Set.of(), 1, 1);

    static Contents of(List<Value> members) {
        Meter.spend(Weights.COLLECTION + (long) Weights.MEMBER * members.size());
        if (members.isEmpty()) {
            return EMPTY;
        }
        ValueLimits.checkElements(members.size());
        boolean whollyKnown = true;
        Set<Mark> marks = Set.of();
        long size = 1;
        int depth = 0;
        for (Value member : members) {
            whollyKnown &= member.isWhollyKnown();
            marks = Marks.union(marks, member.deepMarks());
            size += ValueLimits.sizeOf(member);
            depth = Math.max(depth, depthOf(member));
        }
        ValueLimits.checkSize(size);
        ValueLimits.checkDepth(depth + 1);
        return new Contents(whollyKnown, marks, size, depth + 1);
    }

    private static int depthOf(Value value) {
        return switch (value.unmarked()) {
            case Sequence sequence -> sequence.contents().depth;
            case Mapping mapping -> mapping.contents().depth;
            default -> 0;
        };
    }
}
