package dev.loam.cli.state;

import dev.loam.api.Annotations;
import dev.loam.api.Condition;
import dev.loam.api.Stack;
import dev.loam.cli.Terminal;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.DiagnosticException;
import dev.loam.engine.state.Snapshot;
import dev.loam.kube.state.StateRepair;
import dev.loam.kube.state.StateSpec;
import dev.loam.kube.state.StateStore;
import dev.loam.kube.state.StoredState;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;

/** A state, and the Stack that uses it, if one does. */
record NamedState(KubernetesClient client, StateSpec spec, StateStore store, Optional<Stack> stack) {
    StoredState read() {
        StoredState stored = store.peek();
        if (!stored.exists()) {
            throw missing();
        }
        Terminal.report(stored.warnings());
        return stored;
    }

    DiagnosticException missing() {
        return (stack.isPresent()
                        ? Diagnostic.error(
                                "There is no state",
                                "The Stack has not stored %s, or it is gone. See `loam state history`."
                                        .formatted(spec.objectName()))
                        : Diagnostic.error(
                                "No such Stack",
                                "Namespace \"%s\" has neither a Stack \"%s\" nor a state %s."
                                        .formatted(spec.namespace(), spec.suffix(), spec.objectName())))
                .exception();
    }

    StateRepair.Seen seen() {
        return stack.map(found -> found.status().state())
                .map(known -> new StateRepair.Seen(Objects.toString(known.lineage(), ""), known.serial()))
                .orElse(StateRepair.Seen.NOTHING);
    }

    void replace(Snapshot snapshot, boolean force, String operation) {
        Snapshot stored = store.repair().push(snapshot, force, seen(), operation);
        Terminal.succeed("%s has serial %d and %d objects."
                .formatted(
                        spec.objectName(),
                        stored.serial(),
                        stored.state().objects().size()));
        if (!seen().lineage().isEmpty() && !seen().lineage().equals(stored.lineage())) {
            Terminal.say(
                    "Its lineage is new to the Stack, which stalls with StateLost until you give the annotation %s a new value."
                            .formatted(Annotations.ACCEPT_STATE));
        }
        wakeIfStalled();
    }

    /** Otherwise it would find out only at its next check. */
    void wakeIfStalled() {
        stack.filter(found -> found.status()
                        .condition(Condition.READY)
                        .filter(ready -> ready.reason().startsWith("State"))
                        .isPresent())
                .ifPresent(found -> {
                    String patch = "{\"metadata\":{\"annotations\":{\"%s\":\"%s\"}}}"
                            .formatted(Annotations.REQUESTED_AT, Instant.now());
                    try {
                        client.resource(found).patch(PatchContext.of(PatchType.JSON_MERGE), patch);
                    } catch (KubernetesClientException _) {
                        Terminal.say("The Stack could not be asked to run now, and goes on at its next check.");
                    }
                });
    }
}
