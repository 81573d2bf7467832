package dev.loam.cli.state;

import dev.loam.api.Stack;
import dev.loam.api.StateSettings;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.DiagnosticException;
import dev.loam.engine.state.LockInfo;
import dev.loam.kube.StackStates;
import dev.loam.kube.state.Passphrases;
import dev.loam.kube.state.StateKind;
import dev.loam.kube.state.StateSpec;
import dev.loam.kube.state.StateStores;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Supplier;

/** A cluster's states, opened for a person. */
final class ClusterStates {
    private final KubernetesClient client;
    private final Optional<String> passphraseSecret;
    private final StateStores stores;

    /** @param passphraseSecret for the states that no Stack uses */
    ClusterStates(KubernetesClient client, Optional<String> passphraseSecret) {
        this.client = client;
        this.passphraseSecret = passphraseSecret;
        this.stores = new StateStores(
                client,
                new StateStores.Settings(
                        client.getNamespace(), LockInfo.thisUser(), StateStores.Settings.LOCK_DURATION),
                (_, _, _) -> true);
    }

    NamedState named(String name, String workspace) {
        Stack stack = name.matches("[a-z0-9][a-z0-9.-]*")
                ? client.resources(Stack.class).withName(name).get()
                : null;
        return stack != null ? of(stack) : withoutStack(client.getNamespace(), workspace, name, StateKind.SECRET);
    }

    /** Those of the Stacks and those that were left by one, by namespace and object name. */
    SortedMap<String, Supplier<NamedState>> all(boolean everyNamespace) {
        SortedMap<String, Supplier<NamedState>> all = new TreeMap<>();
        stores.list(everyNamespace ? Optional.empty() : Optional.of(client.getNamespace()))
                .forEach(spec -> all.put(
                        spec.namespace() + "/" + spec.objectName(),
                        () -> withoutStack(spec.namespace(), spec.workspace(), spec.suffix(), spec.kind())));
        var stacks = client.resources(Stack.class);
        (everyNamespace ? stacks.inAnyNamespace().list() : stacks.list())
                .getItems()
                .forEach(stack -> all.put(stack.namespace() + "/" + StackStates.objectName(stack), () -> of(stack)));
        return all;
    }

    private NamedState of(Stack stack) {
        Passphrases passphrases = StackStates.passphrases(client, stack)
                .orElseThrow(() -> noPassphrase("that spec.state.encryption names"));
        return open(StackStates.spec(stack, passphrases, Optional.empty()), Optional.of(stack));
    }

    private NamedState withoutStack(String namespace, String workspace, String suffix, StateKind kind) {
        Passphrases passphrases =
                passphraseSecret.map(secret -> passphrases(namespace, secret)).orElse(Passphrases.NONE);
        return open(
                new StateSpec(
                        namespace,
                        workspace,
                        suffix,
                        kind,
                        StateSettings.DEFAULT.history(),
                        passphrases,
                        Optional.empty()),
                Optional.empty());
    }

    private NamedState open(StateSpec spec, Optional<Stack> stack) {
        return new NamedState(client, spec, stores.open(spec), stack);
    }

    private Passphrases passphrases(String namespace, String secret) {
        return StackStates.passphrases(client, namespace, secret)
                .orElseThrow(() -> noPassphrase(namespace + "/" + secret));
    }

    private static DiagnosticException noPassphrase(String secret) {
        return Diagnostic.error(
                        "The passphrase is missing",
                        "The Secret %s does not exist, or has no key \"passphrase\".".formatted(secret))
                .exception();
    }
}
