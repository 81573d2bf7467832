package dev.loam.kube.state;

import static dev.loam.engine.state.States.delete;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loam.engine.state.Snapshot;
import dev.loam.engine.state.States;
import io.fabric8.kubernetes.api.model.Secret;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What a state leaves in the operator's namespace when its Stack lets go of it, and for how long. */
class ReleaseTest extends StoreFixture {
    private final StateSpec encrypted = spec(StateKind.SECRET, Passphrases.of(PASSPHRASE));

    @Test
    void aCopyIsKeptUntilAStackProtectsTheStateAgain() {
        Snapshot stored = createBulky(store(), "a");

        store().release();
        store().release();
        assertThat(inOperatorNamespace())
                .filteredOn(name -> name.contains("-copy-"))
                .hasSize(1);
        assertThat(store().keptCopy(Snapshot.NONE)).map(KeptCopy::serial).contains(stored.serial());
        assertThat(store().keptCopy(stored)).isEmpty();

        store().read();
        assertThat(inOperatorNamespace()).isEmpty();
    }

    @Test
    void aCopyThatWasMadeWithoutThePassphraseIsRetiredToo() {
        Snapshot stored = create(stores.open(encrypted), "a");

        store().release();
        assertThat(store().keptCopy(Snapshot.NONE)).map(KeptCopy::lineage).contains(stored.lineage());

        stores.open(encrypted).read();
        assertThat(inOperatorNamespace()).isEmpty();
    }

    @Test
    void aCopyIsRetiredAlthoughTheFirstAttemptFailed() {
        create(store(), "a");
        store().release();
        try (FaultProxy proxy = new FaultProxy(cluster)) {
            proxy.always("DELETE .*/namespaces/default/.*", FaultProxy.Fault.FORBIDDEN);
            assertThatThrownBy(stores(proxy.client(), PATIENCE).open(spec())::read)
                    .isInstanceOf(StateException.Unavailable.class);
        }

        assertThat(store().read().recoveryWaits()).isFalse();
        assertThat(inOperatorNamespace()).isEmpty();
    }

    @Test
    void whatARestoreReplacesIsKeptEvenWithoutAHistory() {
        StateStore store = stores.open(
                new StateSpec(namespace, "default", "app", StateKind.SECRET, 0, Passphrases.NONE, spec().owner()));
        create(store, "a");
        create(store, "b");
        store.release();
        client.resource(secret(NAME)).delete();
        Snapshot unrelated = create(store, "c");

        store.restoreKeptCopy();

        assertThat(store.repair().history()).map(store.repair()::read).containsExactly(unrelated);
    }

    @Test
    void anEmptyStateGetsNoCopy() {
        create(store(), "a");
        apply(store(), recorder -> delete(recorder, "a"));

        store().release();

        assertThat(inOperatorNamespace()).isEmpty();
    }

    @Test
    void aCopyOutlivesAnOlderStateAndTakesItsPlace() {
        create(store(), "a");
        Secret older = secret(NAME);
        Snapshot newer = create(store(), "b");
        store().release();
        client.resource(secret(NAME))
                .edit(secret -> secret.edit().withData(older.getData()).build());

        assertThat(store().keptCopy(store().read().snapshot())).isPresent();
        store().restoreKeptCopy();

        assertThat(store().read().snapshot()).isEqualTo(newer);
        assertThat(inOperatorNamespace()).isEmpty();
    }

    @Test
    void offersTheLatestVersionAlthoughAnEarlierOneWasCopiedLater() {
        create(store(), "a");
        Secret older = secret(NAME);
        Snapshot newer = create(store(), "b");
        store().release();
        client.resource(secret(NAME))
                .edit(secret -> secret.edit().withData(older.getData()).build());
        store().read();
        store().release();

        assertThat(store().keptCopy(Snapshot.NONE)).map(KeptCopy::serial).contains(newer.serial());
    }

    @Test
    void discardsOnlyTheCopyThatWasOffered() {
        Snapshot first = create(store(), "a");
        store().release();
        client.resource(secret(NAME)).delete();
        create(store(), "b");
        store().release();

        store().declineKeptCopy(store().keptCopy(Snapshot.NONE).orElseThrow());

        assertThat(store().keptCopy(Snapshot.NONE)).map(KeptCopy::lineage).contains(first.lineage());
        assertThat(store().repair().history().getFirst())
                .returns(true, HistoryEntry::isDeclined)
                .returns(1L, HistoryEntry::resources);
        assertThat(States.names(store().repair().read(store().repair().history().getFirst())))
                .containsExactly("b");
    }

    @Test
    void waitsForACopyThatIsRefusedButNotForAnOperatorNamespaceThatIsGone() {
        create(store(), "a");
        try (FaultProxy proxy = new FaultProxy(cluster)) {
            proxy.always("POST .*/namespaces/default/.*", FaultProxy.Fault.FORBIDDEN);
            assertThatThrownBy(stores(proxy.client(), PATIENCE).open(spec())::release)
                    .hasMessageContaining("No copy of " + NAME);
        }
        assertThat(secret(NAME).getFinalizers()).isNotEmpty();

        new StateStores(
                        client,
                        new StateStores.Settings("no-such-namespace", "operator-0", PATIENCE),
                        (_, _, _) -> true)
                .open(spec())
                .release();

        assertThat(secret(NAME).getFinalizers()).isEmpty();
    }

    @Test
    void sparePassphrasesNeedBothNamespacesAndGoWithTheStack() {
        create(stores.open(encrypted), "a");
        stores.open(encrypted).sparePassphrases().keep();

        assertThat(uncached(spec()).sparePassphrases().recall()).contains(encrypted.passphrases());
        assertThat(Stream.concat(
                        secrets().stream(),
                        Stream.of(client.secrets()
                                .inNamespace("default")
                                .withName(inOperatorNamespace().getFirst())
                                .get())))
                .flatMap(secret -> secret.getData().values())
                .noneMatch(value ->
                        new String(Base64.getDecoder().decode(value), StandardCharsets.UTF_8).contains("horse"));

        store().release();

        assertThat(parts("spare")).isEmpty();
        assertThat(inOperatorNamespace()).singleElement().asString().contains("-copy-");
    }
}
