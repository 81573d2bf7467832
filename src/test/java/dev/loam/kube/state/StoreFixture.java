package dev.loam.kube.state;

import dev.loam.engine.state.Snapshot;
import dev.loam.engine.state.StateRecorder;
import dev.loam.engine.state.States;
import dev.loam.testing.ControlPlane;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A namespace of its own for each test, on the real API server, with one state in it named {@code app}. */
abstract class StoreFixture {
    static final String NAME = "tfstate-default-app";
    static final String PASSPHRASE = "correct horse battery stäple";
    static final int MIB = 1 << 20;
    static final Duration PATIENCE = Duration.ofMinutes(1);

    final ControlPlane cluster = ControlPlane.shared();
    final KubernetesClient client = cluster.client();
    final String namespace = cluster.newNamespace();

    /** Shared, so that each key is derived once. */
    static final StateStores stores = stores(ControlPlane.shared().client(), StateStores.Settings.LOCK_DURATION);

    /** As a new process has them: with nothing cached. */
    static StateStores stores(KubernetesClient through, Duration lockDuration) {
        return new StateStores(
                through,
                new StateStores.Settings("default", "operator-0", lockDuration),
                (_, owner, _) -> !owner.name().equals("gone"));
    }

    StateStore store() {
        return stores.open(spec());
    }

    StateStore uncached(StateSpec spec) {
        return stores(client, StateStores.Settings.LOCK_DURATION).open(spec);
    }

    StateSpec spec() {
        return spec(StateKind.SECRET, Passphrases.NONE);
    }

    StateSpec spec(StateKind kind, Passphrases passphrases) {
        return new StateSpec(
                namespace, "default", "app", kind, 2, passphrases, Optional.of(new StateOwner("app", "uid-1")));
    }

    StateSpec specOf(String stack, String workspace, String suffix) {
        return new StateSpec(
                namespace,
                workspace,
                suffix,
                StateKind.SECRET,
                2,
                Passphrases.NONE,
                Optional.of(new StateOwner(stack, "uid-" + stack.length())));
    }

    static Snapshot apply(StateStore store, Consumer<StateRecorder> changes) {
        try (LockedState locked = store.lock("apply", _ -> {})) {
            Snapshot from = locked.current().snapshot();
            StateRecorder recorder = locked.recorder(from);
            changes.accept(recorder);
            recorder.finish(from.state().outputs());
            return locked.current().snapshot();
        }
    }

    static Snapshot create(StateStore store, String name) {
        return apply(store, recorder -> States.create(recorder, name));
    }

    static Snapshot createBulky(StateStore store, String name) {
        return apply(store, recorder -> States.put(recorder, name, States.bulky(2 * MIB, name.hashCode())));
    }

    Secret secret(String name) {
        return client.secrets().inNamespace(namespace).withName(name).get();
    }

    List<Secret> secrets() {
        return client.secrets().inNamespace(namespace).list().getItems();
    }

    List<String> parts(String part) {
        return kubectl("get", "secrets", "-l", "loam.dev/part=" + part, "-o=jsonpath={.items[*].metadata.name}")
                .transform(names -> names.isBlank() ? List.of() : List.of(names.split(" ")));
    }

    List<String> inOperatorNamespace() {
        return client.secrets().inNamespace("default").list().getItems().stream()
                .map(secret -> secret.getMetadata().getName())
                .filter(name -> name.startsWith("loam-" + namespace + "-"))
                .toList();
    }

    List<String> stateChunks() {
        return chunksOf(StateKind.SECRET);
    }

    List<String> chunksOf(StateKind kind) {
        return shelf(kind).listMetadata(Part.LABEL, "chunk").stream()
                .filter(chunk -> chunk.label(Chunks.OF).isEmpty())
                .map(KubeObject::name)
                .toList();
    }

    Shelf shelf(StateKind kind) {
        return new Shelf(client.getHttpClient(), cluster.url(), Shelf.Kind.of(kind), namespace);
    }

    String holder() {
        return client.leases()
                .inNamespace(namespace)
                .withName("lock-" + NAME)
                .get()
                .getSpec()
                .getHolderIdentity();
    }

    String kubectl(String... arguments) {
        return cluster.kubectl(Stream.concat(Stream.of("-n", namespace), Stream.of(arguments))
                        .toArray(String[]::new))
                .succeeded()
                .out();
    }

    static byte[] bytes(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }
}
