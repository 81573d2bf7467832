package dev.loam.kube.state;

import static dev.loam.engine.state.States.instance;
import static dev.loam.engine.state.States.names;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.engine.state.States;
import dev.loam.testing.ControlPlane;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Users have such objects in their clusters. Add a sample for a new layout, and never change or remove one. */
class StoredLayoutsTest {
    private static StateStores stores;

    @BeforeAll
    static void restoreSamples() {
        ControlPlane cluster = ControlPlane.shared();
        Stream.of("samples", "samples-operator")
                .forEach(namespace ->
                        cluster.kubectl("create", "namespace", namespace).succeeded());
        cluster.kubectl("create", "-f", "src/test/resources/state-layouts").succeeded();
        stores = new StateStores(
                cluster.client(),
                new StateStores.Settings("samples-operator", "test", StateStores.Settings.LOCK_DURATION),
                (_, _, _) -> true);
    }

    @ParameterizedTest
    @CsvSource({
        "plain, SECRET, false",
        "encrypted, SECRET, true",
        "compressed, SECRET, true",
        "configmap, CONFIG_MAP, false",
        "chunked, SECRET, false",
        "spilled, SECRET, false",
        "recovery, SECRET, false",
        "midway, SECRET, false",
        "midway-encrypted, SECRET, true"
    })
    void opensAState(String layout, StateKind kind, boolean encrypted) {
        assertWhole(open(layout, kind, encrypted).read());
    }

    @ParameterizedTest
    @CsvSource({"plain, false", "encrypted, true"})
    void opensHistoryAndDocuments(String layout, boolean encrypted) {
        StateStore store = open(layout, StateKind.SECRET, encrypted);
        assertThat(store.repair().history())
                .map(store.repair()::read)
                .containsExactly(store.peek().snapshot());
        assertThat(store.documents().read("sample")).contains(StoreFixture.bytes("a document"));
    }

    @Test
    void restoresAKeptCopy() {
        StateStore store = open("copy", StateKind.SECRET, false);
        store.restoreKeptCopy();
        assertWhole(store.read());
    }

    @Test
    void recallsSparePassphrases() {
        assertThat(open("spare", StateKind.SECRET, false).sparePassphrases().recall())
                .contains(Passphrases.of(StoreFixture.PASSPHRASE));
    }

    private static void assertWhole(StoredState stored) {
        assertThat(names(stored.snapshot())).containsExactly("a");
        assertThat(stored.snapshot().state().objects().get(States.address("a")).attributes())
                .matches("\\{\"id\":\"a+\",.*}");
        assertThat(stored.unresolved()).containsExactly(instance("cut"));
    }

    private static StateStore open(String layout, StateKind kind, boolean encrypted) {
        Passphrases passphrases = encrypted ? Passphrases.of(StoreFixture.PASSPHRASE) : Passphrases.NONE;
        return stores.open(new StateSpec(
                "samples", "default", layout, kind, 1, passphrases, Optional.of(new StateOwner(layout, "uid"))));
    }
}
