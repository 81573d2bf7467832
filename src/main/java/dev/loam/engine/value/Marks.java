package dev.loam.engine.value;

import java.util.Collection;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;

/** Marks at any depth: taken off before a provider call, and put back by path afterwards. */
public final class Marks {
    private Marks() {}

    public static Set<Mark> union(Set<Mark> first, Set<Mark> second) {
        if (second.isEmpty() || first.containsAll(second)) {
            return first;
        }
        Set<Mark> both = EnumSet.copyOf(second);
        both.addAll(first);
        return Set.copyOf(both);
    }

    public static Value strip(Value value) {
        return value.deepMarks().isEmpty() ? value : Values.mapChildren(value.unmarked(), (_, child) -> strip(child));
    }

    public static Value remove(Value value, Mark mark) {
        if (!value.deepMarks().contains(mark)) {
            return value;
        }
        Set<Mark> others = EnumSet.noneOf(Mark.class);
        others.addAll(value.marks());
        others.remove(mark);
        return Values.mapChildren(value.unmarked(), (_, child) -> remove(child, mark))
                .marked(others);
    }

    /** In the order of a walk, a part before what it holds. */
    public static Map<ValuePath, Set<Mark>> paths(Value value) {
        if (value.deepMarks().isEmpty()) {
            return Map.of();
        }
        Map<ValuePath, Set<Mark>> found = new LinkedHashMap<>();
        collect(ValuePath.ROOT, value, found);
        return Collections.unmodifiableMap(found);
    }

    private static void collect(ValuePath path, Value value, Map<ValuePath, Set<Mark>> found) {
        if (!value.marks().isEmpty()) {
            found.put(path, value.marks());
        }
        Values.forEachChild(value, (step, child) -> {
            if (!child.deepMarks().isEmpty()) {
                collect(path.then(step), child, found);
            }
        });
    }

    public static Set<ValuePath> pathsWith(Value value, Mark mark) {
        if (!value.deepMarks().contains(mark)) {
            return Set.of();
        }
        Set<ValuePath> found = new LinkedHashSet<>();
        paths(value).forEach((path, marks) -> {
            if (marks.contains(mark)) {
                found.add(path);
            }
        });
        return Collections.unmodifiableSet(found);
    }

    /** A path that the value does not have is passed over. */
    public static Value apply(Value value, Map<ValuePath, Set<Mark>> marks) {
        if (marks.isEmpty()) {
            return value;
        }
        Branch root = new Branch();
        marks.forEach(root::add);
        return root.applyTo(value);
    }

    public static Value apply(Value value, Collection<ValuePath> paths, Mark mark) {
        if (paths.isEmpty()) {
            return value;
        }
        Branch root = new Branch();
        paths.forEach(path -> root.add(path, Set.of(mark)));
        return root.applyTo(value);
    }

    /** Paths gathered into a tree, so that each collection is rebuilt once however many of them pass through it. */
    private static final class Branch {
        private final Map<Value, Branch> children = new HashMap<>();
        private Set<Mark> marks = Set.of();

        void add(ValuePath path, Set<Mark> added) {
            Branch branch = this;
            for (ValuePath.Step step : path.steps()) {
                branch = branch.children.computeIfAbsent(strip(step.key()), _ -> new Branch());
            }
            branch.marks = union(branch.marks, added);
        }

        Value applyTo(Value value) {
            if (children.isEmpty()) {
                return value.marked(marks);
            }
            return Values.mapChildren(value, (step, child) -> {
                        Branch branch = children.get(step.key());
                        return branch == null ? child : branch.applyTo(child);
                    })
                    .marked(marks);
        }
    }
}
