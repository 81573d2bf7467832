package dev.loam.engine.value;

import java.util.Collection;
import java.util.Set;

/** What a collection holds at any depth, worked out once when it is made. */
record Contents(boolean whollyKnown, Set<Mark> marks) {
    static Contents of(Collection<Value> members) {
        boolean whollyKnown = true;
        Set<Mark> marks = Set.of();
        for (Value member : members) {
            whollyKnown &= member.isWhollyKnown();
            marks = Marks.union(marks, member.deepMarks());
        }
        return new Contents(whollyKnown, marks);
    }
}
