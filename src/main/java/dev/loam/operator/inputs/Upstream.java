package dev.loam.operator.inputs;

import dev.loam.api.Condition;
import dev.loam.api.ObjectNames;
import dev.loam.api.Reasons;
import dev.loam.api.Stack;
import dev.loam.api.StackStatus;
import dev.loam.engine.state.Snapshot;
import dev.loam.engine.state.StoredOutput;
import dev.loam.engine.value.Mark;
import dev.loam.engine.value.Type;
import dev.loam.engine.value.Value;
import dev.loam.engine.value.ValueJson;
import dev.loam.kube.Documents;
import dev.loam.kube.StackStates;
import dev.loam.kube.state.Passphrases;
import dev.loam.kube.state.StateStores;
import dev.loam.operator.report.RunFailure;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The Stacks around one Stack. They are read from the API server, since another shard may run them. */
public final class Upstream {
    private final KubernetesClient client;
    private final StateStores states;
    private final Stack stack;
    private final Map<String, Optional<Stack>> read = new HashMap<>();

    /** An output with its type. What its own Stack does not show stays hidden downstream. */
    record Output(String json, boolean hidden) {
        static Value decode(byte[] bytes) {
            Output output = Documents.read(bytes, Output.class);
            Value value = ValueJson.decode(output.json(), Type.DYNAMIC);
            return output.hidden() ? value.marked(Mark.SECRET) : value;
        }
    }

    public Upstream(KubernetesClient client, StateStores states, Stack stack) {
        this.client = client;
        this.states = states;
        this.stack = stack;
    }

    public void requireReady() {
        for (String name : stack.getSpec().upstream()) {
            Optional<Stack> other = find(name);
            if (!name.equals(stack.name()) && other.filter(Upstream::isReady).isPresent()) {
                continue;
            }
            route(stack, stack.name(), new HashSet<>()).ifPresent(cycle -> {
                throw new RunFailure(
                        Reasons.INVALID_CONFIGURATION,
                        "These Stacks depend on each other in a cycle: " + String.join(" -> ", cycle)
                                + ". Remove one dependsOn or stackRef.");
            });
            throw new RunFailure(
                    Reasons.DEPENDENCY_NOT_READY,
                    "Waiting for the Stack " + name + ", which "
                            + (other.isEmpty() ? "does not exist." : "is not ready."));
        }
    }

    /** The Stacks that must be gone before this one is destroyed. Those in a cycle with it would wait for ever, and are left out. */
    public List<String> dependents() {
        List<Stack> all = client.resources(Stack.class)
                .inNamespace(stack.namespace())
                .list()
                .getItems();
        all.forEach(other -> read.put(other.name(), Optional.of(other)));
        return all.stream()
                .filter(other -> other.getSpec().upstream().contains(stack.name()))
                .map(Stack::name)
                .filter(name -> route(stack, name, new HashSet<>()).isEmpty())
                .toList();
    }

    /** Empty if there is no such Stack. */
    public Optional<Map<String, byte[]>> outputs(String name) {
        return find(name)
                .flatMap(other ->
                        StackStates.passphrases(client, other).map(passphrases -> outputs(other, passphrases)));
    }

    private Map<String, byte[]> outputs(Stack other, Passphrases passphrases) {
        Snapshot snapshot = states.open(StackStates.spec(other, passphrases, Optional.empty()))
                .peek()
                .snapshot();
        StackStatus status = other.status();
        boolean statusIsCurrent = status.state() != null && status.state().serial() == snapshot.serial();
        if (!statusIsCurrent
                && snapshot.serial() > 0
                && !stack.isMarkedForDeletion()
                && !isShownAsStored(status, snapshot)) {
            throw new RunFailure(
                    Reasons.DEPENDENCY_NOT_READY,
                    "Waiting for the Stack " + other.name() + ", whose state has changed since its last run.");
        }
        Map<String, byte[]> outputs = new TreeMap<>();
        snapshot.state()
                .outputs()
                .forEach((name, output) -> outputs.put(
                        name,
                        Documents.write(new Output(
                                ValueJson.encode(output.value(), Type.DYNAMIC), !isShown(status, name, output)))));
        return outputs;
    }

    private static boolean isShownAsStored(StackStatus status, Snapshot snapshot) {
        return status.outputs() == null
                || snapshot.state().outputs().entrySet().stream()
                        .allMatch(entry -> !status.outputs().has(entry.getKey())
                                || isShown(status, entry.getKey(), entry.getValue()));
    }

    private static boolean isShown(StackStatus status, String name, StoredOutput output) {
        return status.outputs() != null
                && status.outputs().has(name)
                && ValueJson.decodeUntyped(status.outputs().get(name).toString())
                        .equals(ValueJson.decodeUntyped(
                                ValueJson.encode(output.value(), output.value().type())));
    }

    /** The names on a way up from one Stack to another, both included. */
    private Optional<List<String>> route(Stack from, String to, Set<String> seen) {
        for (String next : from.getSpec().upstream()) {
            Optional<List<String>> rest = next.equals(to)
                    ? Optional.of(List.of(to))
                    : seen.add(next) ? find(next).flatMap(other -> route(other, to, seen)) : Optional.empty();
            if (rest.isPresent()) {
                return Optional.of(Stream.concat(Stream.of(from.name()), rest.get().stream())
                        .toList());
            }
        }
        return Optional.empty();
    }

    private Optional<Stack> find(String name) {
        return read.computeIfAbsent(
                name,
                _ -> Optional.ofNullable(client.resources(Stack.class)
                        .inNamespace(stack.namespace())
                        .withName(ObjectNames.checked(name))
                        .get()));
    }

    private static boolean isReady(Stack other) {
        return other.status().observedGeneration() == other.generation()
                && other.status().holds(Condition.READY);
    }
}
