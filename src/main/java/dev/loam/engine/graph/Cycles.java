package dev.loam.engine.graph;

import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jgrapht.Graph;
import org.jgrapht.Graphs;
import org.jgrapht.alg.connectivity.KosarajuStrongConnectivityInspector;
import org.jgrapht.graph.DefaultDirectedGraph;
import org.jgrapht.graph.DefaultEdge;

/** Apart from the builder, so that a graph without cycles never loads JGraphT. */
final class Cycles {
    private Cycles() {}

    static <V> List<Set<V>> find(Map<V, Set<V>> edges) {
        Graph<V, DefaultEdge> graph = new DefaultDirectedGraph<>(DefaultEdge.class);
        edges.forEach((from, targets) -> targets.forEach(to -> Graphs.addEdgeWithVertices(graph, from, to)));
        return new KosarajuStrongConnectivityInspector<>(graph)
                .stronglyConnectedSets().stream()
                        .filter(members -> members.size() > 1
                                || members.stream().anyMatch(member -> graph.containsEdge(member, member)))
                        .toList();
    }
}
