package dev.loam.kube;

import dev.loam.api.Stack;
import dev.loam.api.StackStatus;
import dev.loam.api.StateSettings;
import dev.loam.kube.source.ReferencedObjects;
import dev.loam.kube.state.Passphrases;
import dev.loam.kube.state.StateKind;
import dev.loam.kube.state.StateOwner;
import dev.loam.kube.state.StateSpec;
import dev.loam.kube.state.StateStore;
import dev.loam.kube.state.StateStores;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Which state a Stack means. */
public final class StackStates {
    private StackStates() {}

    public static StateSpec spec(Stack stack, Passphrases passphrases, Optional<StateOwner> owner) {
        StateSettings settings = stack.getSpec().state();
        return new StateSpec(
                stack.namespace(),
                settings.workspace(),
                stack.stateSuffix(),
                settings.kind() == StateSettings.Kind.SECRET ? StateKind.SECRET : StateKind.CONFIG_MAP,
                settings.history(),
                passphrases,
                owner);
    }

    /** @param known from the status. Empty unless it names another state than the spec does */
    public static Optional<StateSpec> former(
            Stack stack,
            StackStatus.@Nullable StateSummary known,
            Passphrases passphrases,
            Optional<StateOwner> owner) {
        StateSpec now = spec(stack, passphrases, owner);
        return known == null || known.name().equals(now.objectName())
                ? Optional.empty()
                : Optional.of(new StateSpec(
                                now.namespace(),
                                known.workspace(),
                                known.suffix(),
                                now.kind(),
                                now.history(),
                                passphrases,
                                owner))
                        .filter(StateSpec::hasValidName);
    }

    public static String objectName(Stack stack) {
        return StateSpec.objectName(stack.getSpec().state().workspace(), stack.stateSuffix());
    }

    /** Empty if the Stack names a Secret that does not exist or has neither key. */
    public static Optional<Passphrases> passphrases(KubernetesClient client, Stack stack) {
        StateSettings.Encryption encryption = stack.getSpec().state().encryption();
        if (encryption == null) {
            return Optional.of(Passphrases.NONE);
        }
        return passphrases(client, stack.namespace(), encryption.secretRef().name());
    }

    public static Optional<Passphrases> passphrases(KubernetesClient client, String namespace, String secret) {
        Map<String, String> text = new HashMap<>();
        new ReferencedObjects(client, namespace)
                .secret(secret)
                .orElse(Map.of())
                .forEach((key, bytes) -> text.put(key, new String(bytes, StandardCharsets.UTF_8)));
        return Optional.of(Passphrases.from(text)).filter(found -> !found.equals(Passphrases.NONE));
    }

    /** For a command that only reads. */
    public static StateStore forReading(KubernetesClient client, Stack stack) {
        var settings = new StateStores.Settings(stack.namespace(), "loam", StateStores.Settings.LOCK_DURATION);
        return new StateStores(client, settings, (_, _, _) -> true)
                .open(spec(stack, passphrases(client, stack).orElse(Passphrases.NONE), Optional.empty()));
    }
}
