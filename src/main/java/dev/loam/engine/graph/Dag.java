package dev.loam.engine.graph;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.function.Function;
import java.util.function.Predicate;

/** An immutable graph without cycles, in which each vertex waits for its prerequisites. */
public final class Dag<V> {
    private final List<V> vertices;
    private final Map<V, Integer> indexes;
    private final int[][] prerequisites;
    private final int[][] dependents;

    /** The vertices come in an order in which each follows its prerequisites. */
    Dag(List<V> vertices, Function<V, ? extends Collection<V>> waitsFor) {
        this.vertices = List.copyOf(vertices);
        this.indexes = HashMap.newHashMap(vertices.size());
        vertices.forEach(vertex -> indexes.put(vertex, indexes.size()));
        this.prerequisites = new int[vertices.size()][];
        int[] fanOut = new int[vertices.size()];
        for (int at = 0; at < vertices.size(); at++) {
            prerequisites[at] = waitsFor.apply(vertices.get(at)).stream()
                    .mapToInt(this::index)
                    .toArray();
            for (int prerequisite : prerequisites[at]) {
                fanOut[prerequisite]++;
            }
        }
        this.dependents = new int[vertices.size()][];
        Arrays.setAll(dependents, at -> new int[fanOut[at]]);
        for (int at = vertices.size() - 1; at >= 0; at--) {
            for (int prerequisite : prerequisites[at]) {
                dependents[prerequisite][--fanOut[prerequisite]] = at;
            }
        }
    }

    /** Each after its prerequisites. */
    public List<V> vertices() {
        return vertices;
    }

    public boolean contains(V vertex) {
        return indexes.containsKey(vertex);
    }

    public List<V> prerequisites(V vertex) {
        return Arrays.stream(prerequisites[index(vertex)])
                .mapToObj(vertices::get)
                .toList();
    }

    /** These vertices and all that they wait for. */
    public Set<V> withAncestors(Collection<? extends V> start) {
        Set<V> reached = new LinkedHashSet<>(start);
        Deque<V> open = new ArrayDeque<>(reached);
        while (!open.isEmpty()) {
            prerequisites(open.pop()).stream().filter(reached::add).forEach(open::push);
        }
        return reached;
    }

    /**
     * Visits each vertex on a virtual thread as soon as its prerequisites have succeeded, and returns when nothing more can
     * run. What waits for a failed vertex is never visited.
     */
    public void walk(Predicate<V> visit) {
        AtomicIntegerArray waiting = new AtomicIntegerArray(
                Arrays.stream(prerequisites).mapToInt(some -> some.length).toArray());
        Tasks tasks = new Tasks();
        for (int at = 0; at < vertices.size(); at++) {
            if (prerequisites[at].length == 0) {
                start(at, visit, waiting, tasks);
            }
        }
        tasks.await();
    }

    private void start(int first, Predicate<V> visit, AtomicIntegerArray waiting, Tasks tasks) {
        tasks.start(() -> {
            int current = first;
            while (current >= 0 && visit.test(vertices.get(current))) {
                int next = -1;
                for (int dependent : dependents[current]) {
                    if (waiting.decrementAndGet(dependent) == 0) {
                        if (next >= 0) {
                            start(next, visit, waiting, tasks);
                        }
                        next = dependent;
                    }
                }
                current = next;
            }
        });
    }

    private int index(V vertex) {
        return Objects.requireNonNull(indexes.get(vertex));
    }
}
