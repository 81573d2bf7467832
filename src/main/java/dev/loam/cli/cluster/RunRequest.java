package dev.loam.cli.cluster;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.loam.api.Annotations;
import dev.loam.api.Stack;
import dev.loam.cli.Terminal;
import dev.loam.engine.diagnostic.Diagnostic;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.time.Instant;

/** A change to a Stack that the operator answers with a run. */
final class RunRequest {
    private final KubernetesClient client;
    private final Stack stack;
    private final ObjectNode patch = JsonNodeFactory.instance.objectNode();
    private boolean suspended;

    RunRequest(KubernetesClient client, Stack stack) {
        this.client = client;
        this.stack = stack;
        suspended = stack.getSpec().suspend();
        patch.withObject("/metadata").put("uid", stack.getMetadata().getUid());
        annotate(Annotations.REQUESTED_AT, Instant.now().toString());
    }

    RunRequest annotate(String key, String value) {
        patch.withObject("/metadata/annotations").put(key, value);
        return this;
    }

    RunRequest suspend(boolean suspend) {
        patch.withObject("/spec").put("suspend", suspend);
        suspended = suspend;
        return this;
    }

    RunRequest requireActive() {
        if (suspended) {
            throw Diagnostic.error("The Stack is suspended", "It does not run until: " + commandOn(stack, "resume"))
                    .exception();
        }
        return this;
    }

    void send() {
        PatchContext merge = new PatchContext.Builder()
                .withPatchType(PatchType.JSON_MERGE)
                .withFieldManager("loam-command")
                .build();
        client.resource(stack).patch(merge, patch.toString());
    }

    /** Sends it, and returns the exit code. */
    int follow(WaitOptions waiting) {
        requireActive().send();
        if (waiting.noWait) {
            Terminal.say("Asked for a run of " + stack.name() + ".");
            return 0;
        }
        Terminal.say("Waiting for the operator to run " + stack.name() + ".");
        return new RunWatch(stack).follow(client, waiting.timeout);
    }

    static String commandOn(Stack stack, String command) {
        return "loam %s -n %s %s".formatted(command, stack.namespace(), stack.name());
    }
}
