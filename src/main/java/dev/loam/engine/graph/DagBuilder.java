package dev.loam.engine.graph;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

public final class DagBuilder<V> {
    private final Map<V, Set<V>> prerequisites = new LinkedHashMap<>();
    private final List<Map.Entry<V, V>> optionalEdges = new ArrayList<>();

    /** Says whether the vertex is new. */
    public boolean add(V vertex) {
        boolean isNew = !prerequisites.containsKey(vertex);
        edgesOf(vertex);
        return isNew;
    }

    public void waitFor(V vertex, V prerequisite) {
        add(prerequisite);
        edgesOf(vertex).add(prerequisite);
    }

    /** An edge that is left out if it would close a cycle. */
    public void preferablyWaitFor(V vertex, V prerequisite) {
        add(vertex);
        add(prerequisite);
        optionalEdges.add(Map.entry(vertex, prerequisite));
    }

    public DagBuilder<V> copy() {
        DagBuilder<V> copy = new DagBuilder<>();
        prerequisites.forEach((vertex, before) -> copy.edgesOf(vertex).addAll(before));
        copy.optionalEdges.addAll(optionalEdges);
        return copy;
    }

    /** @param onCycles makes the exception from the members of each cycle */
    public Dag<V> build(Function<List<Set<V>>, RuntimeException> onCycles) {
        return buildIfAcyclic().orElseThrow(() -> onCycles.apply(Cycles.find(prerequisites)));
    }

    public Optional<Dag<V>> buildIfAcyclic() {
        List<Map.Entry<V, V>> added = optionalEdges.stream()
                .filter(edge -> edgesOf(edge.getKey()).add(edge.getValue()))
                .toList();
        List<V> order = sort();
        if (order.size() < prerequisites.size() && !added.isEmpty()) {
            dropEdgesThatCloseCycles(added);
            order = sort();
        }
        return order.size() < prerequisites.size() ? Optional.empty() : Optional.of(new Dag<>(order, this::edgesOf));
    }

    private void dropEdgesThatCloseCycles(List<Map.Entry<V, V>> candidates) {
        for (Set<V> cycle : Cycles.find(prerequisites)) {
            List<Map.Entry<V, V>> suspects = candidates.stream()
                    .filter(edge -> cycle.contains(edge.getKey()) && cycle.contains(edge.getValue()))
                    .toList();
            suspects.forEach(edge -> edgesOf(edge.getKey()).remove(edge.getValue()));
            for (Map.Entry<V, V> edge : suspects) {
                if (!reaches(edge.getValue(), edge.getKey(), cycle)) {
                    edgesOf(edge.getKey()).add(edge.getValue());
                }
            }
        }
    }

    private boolean reaches(V from, V to, Set<V> within) {
        Set<V> seen = new HashSet<>(Set.of(from));
        Deque<V> open = new ArrayDeque<>(seen);
        while (!open.isEmpty() && !seen.contains(to)) {
            edgesOf(open.pop()).stream()
                    .filter(within::contains)
                    .filter(seen::add)
                    .forEach(open::push);
        }
        return seen.contains(to);
    }

    /** Leaves out the vertices in a cycle and behind one. */
    private List<V> sort() {
        Map<V, List<V>> dependents = new HashMap<>();
        Map<V, Integer> waiting = new HashMap<>();
        List<V> order = new ArrayList<>();
        prerequisites.forEach((vertex, before) -> {
            waiting.put(vertex, before.size());
            before.forEach(prerequisite -> dependents
                    .computeIfAbsent(prerequisite, _ -> new ArrayList<>())
                    .add(vertex));
            if (before.isEmpty()) {
                order.add(vertex);
            }
        });
        for (int at = 0; at < order.size(); at++) {
            for (V dependent : dependents.getOrDefault(order.get(at), List.of())) {
                if (waiting.merge(dependent, -1, Integer::sum) == 0) {
                    order.add(dependent);
                }
            }
        }
        return order;
    }

    private Set<V> edgesOf(V vertex) {
        return prerequisites.computeIfAbsent(vertex, _ -> new LinkedHashSet<>());
    }
}
