package dev.loam.operator.report;

import dev.loam.api.Stack;
import dev.loam.api.StackStatus;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.util.List;
import java.util.Map;

/** The one place where a Stack's status is written. It knows the latest status better than a watch's cache does. */
public final class StatusWriter {
    private final KubernetesClient client;
    private volatile StackStatus latest;
    private volatile boolean abandoned;
    private boolean stored = true;

    public StatusWriter(KubernetesClient client, Stack stack) {
        this.client = client;
        this.latest = stack.status();
    }

    public StackStatus latest() {
        return latest;
    }

    /** The Stack is gone, or has moved to another shard, whose operator writes its status now. */
    public void abandon() {
        abandoned = true;
    }

    public boolean isAbandoned() {
        return abandoned;
    }

    /** If the write fails, the next one carries what this one had to tell. */
    synchronized void write(Stack stack, StackStatus status) {
        if (abandoned || (stored && status.equals(latest))) {
            return;
        }
        latest = status;
        stored = false;
        List<Map<String, Object>> patch = List.of(
                Map.of(
                        "op",
                        "test",
                        "path",
                        "/metadata/uid",
                        "value",
                        stack.getMetadata().getUid()),
                Map.of("op", "add", "path", "/status", "value", status));
        client.resource(stack)
                .subresource("status")
                .patch(
                        PatchContext.of(PatchType.JSON),
                        client.getKubernetesSerialization().asJson(patch));
        stored = true;
    }
}
