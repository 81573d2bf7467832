package dev.loam.kube.state;

import static dev.loam.engine.state.States.bulky;
import static dev.loam.engine.state.States.delete;
import static dev.loam.engine.state.States.instance;
import static dev.loam.engine.state.States.names;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.loam.engine.state.Snapshot;
import java.time.Duration;
import java.util.Set;
import org.junit.jupiter.api.Test;

class TerminatingNamespaceTest extends StoreFixture {
    @Test
    void aChunkedStateIsDestroyedWithoutCreatingAnythingThere() {
        createBulky(store(), "a");
        create(store(), "b");
        store().documents().reserve("plan");
        assertThat(store().isNamespaceTerminating()).isFalse();
        deleteNamespace();

        StateStore store = uncached(spec());
        byte[] large = bytes(bulky(2 * MIB, 1).attributes());
        assertThat(store.documents().write("new", large)).isFalse();
        assertThat(store.documents().write("plan", large)).isTrue();
        apply(store, recorder -> delete(recorder, "b"));
        assertThat(names(uncached(spec()).read().snapshot())).containsExactly("a");
        assertThat(store.documents().read("plan").orElseThrow()).hasSameSizeAs(large);
        try (LockedState locked = store.lock("destroy", _ -> {})) {
            delete(locked.recorder(locked.current().snapshot()), "a");
            locked.remove();
        }
        store.release();

        awaitNamespaceGone();
        assertThat(inOperatorNamespace()).isEmpty();
    }

    @Test
    void aCopyOutlivesTheNamespaceAndIsRestored() {
        StateSpec encrypted = spec(StateKind.SECRET, Passphrases.of(PASSPHRASE));
        createBulky(stores.open(encrypted), "a");
        Snapshot stored = apply(stores.open(encrypted), recorder -> recorder.noteCreate(instance("b")));
        deleteNamespace();
        store().release();
        store().release();
        awaitNamespaceGone();

        cluster.kubectl("create", "namespace", namespace).succeeded();
        StateStore store = stores.open(encrypted);
        assertThat(store.read().exists()).isFalse();
        assertThat(store.keptCopy(Snapshot.NONE)).isPresent();
        assertThat(stores.open(specOf("other", "default", "other")).keptCopy(Snapshot.NONE))
                .isEmpty();
        store.restoreKeptCopy();
        assertThat(store.read())
                .matches(read ->
                        read.snapshot().equals(stored) && read.unresolved().equals(Set.of(instance("b"))));
        assertThat(inOperatorNamespace()).isEmpty();
    }

    private void deleteNamespace() {
        cluster.withControllers()
                .kubectl("delete", "namespace", namespace, "--wait=false")
                .succeeded();
        await().atMost(PATIENCE)
                .pollInterval(Duration.ofMillis(500))
                .until(() ->
                        secret(NAME).isMarkedForDeletion() && parts("history").isEmpty());
    }

    private void awaitNamespaceGone() {
        await().atMost(PATIENCE.multipliedBy(2))
                .pollInterval(Duration.ofMillis(500))
                .until(() -> client.namespaces().withName(namespace).get() == null);
    }
}
