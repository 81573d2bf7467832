package dev.loam.kube;

import dev.loam.api.Stack;
import dev.loam.engine.address.ResourceBlock;
import dev.loam.engine.plan.ResourceChange;
import dev.loam.engine.render.GraphText;
import dev.loam.engine.state.State;
import dev.loam.kube.state.StoredState;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * A plan that waits, as the operator stored it beside the state. It has no hidden value.
 *
 * @param text as tofu would show it, without colour
 * @param json as {@code tofu show -json} would print it
 */
public record HeldPlan(String id, String text, String json, Graph graph) {
    public static final String DOCUMENT = "plan";

    public record Graph(String mermaid, String dot) {
        public static Graph of(Map<ResourceBlock, Set<ResourceBlock>> dependencies, List<ResourceChange> changes) {
            return new Graph(GraphText.mermaid(dependencies, changes), GraphText.dot(dependencies, changes));
        }
    }

    /** The plan that the Stack's status names, if any. */
    public static Optional<HeldPlan> read(KubernetesClient client, Stack stack) {
        return Optional.ofNullable(stack.status().plan())
                .flatMap(named -> StackStates.forReading(client, stack)
                        .documents()
                        .read(DOCUMENT)
                        .map(bytes -> Documents.read(bytes, HeldPlan.class))
                        .filter(stored -> stored.id().equals(named.id())));
    }

    /** The held plan's graph, or else that of the state. Empty if there is neither. */
    public static Optional<Graph> graph(KubernetesClient client, Stack stack) {
        return read(client, stack)
                .map(HeldPlan::graph)
                .or(() -> Optional.of(StackStates.forReading(client, stack).peek())
                        .filter(StoredState::exists)
                        .map(stored -> Graph.of(dependencies(stored.snapshot().state()), List.of())));
    }

    private static Map<ResourceBlock, Set<ResourceBlock>> dependencies(State state) {
        Map<ResourceBlock, Set<ResourceBlock>> found = new LinkedHashMap<>();
        new TreeMap<>(state.objects())
                .forEach((address, object) -> found.computeIfAbsent(
                                address.instance().block(), _ -> new LinkedHashSet<>())
                        .addAll(object.dependencies().blocks().toList()));
        found.values().forEach(blocks -> blocks.retainAll(found.keySet()));
        return found;
    }
}
