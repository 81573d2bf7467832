package dev.loam.kube;

import dev.loam.api.Stack;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.Optional;

/**
 * A plan that waits, as the operator stored it beside the state. It has no hidden value.
 *
 * @param text as tofu would show it, without colour
 * @param json as {@code tofu show -json} would print it
 */
public record HeldPlan(String id, String text, String json, Graph graph) {
    public record Graph(String mermaid, String dot) {}

    /** The plan that the Stack's status names, if any. */
    public static Optional<HeldPlan> read(KubernetesClient client, Stack stack) {
        throw new UnsupportedOperationException();
    }

    /** The held plan's graph, or else that of the configuration last applied. Empty before the first run. */
    public static Optional<Graph> graph(KubernetesClient client, Stack stack) {
        throw new UnsupportedOperationException();
    }
}
