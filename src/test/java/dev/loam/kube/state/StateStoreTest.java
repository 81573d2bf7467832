package dev.loam.kube.state;

import static dev.loam.engine.state.States.BUILT_IN;
import static dev.loam.engine.state.States.address;
import static dev.loam.engine.state.States.bulky;
import static dev.loam.engine.state.States.delete;
import static dev.loam.engine.state.States.instance;
import static dev.loam.engine.state.States.names;
import static dev.loam.engine.state.States.object;
import static dev.loam.engine.state.States.put;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loam.engine.address.BlockSet;
import dev.loam.engine.address.ObjectAddress;
import dev.loam.engine.builtin.RemoteStates;
import dev.loam.engine.state.Snapshot;
import dev.loam.engine.state.StateFormat;
import dev.loam.engine.state.States;
import dev.loam.engine.state.StoredObject;
import dev.loam.engine.value.Bytes;
import dev.loam.engine.value.ValuePath;
import io.fabric8.kubernetes.api.model.Secret;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class StateStoreTest extends StoreFixture {
    @Test
    void readsAnUnchangedStateInOneCallAndWritesNothingForAnUnchangedApply() {
        try (FaultProxy proxy = new FaultProxy(cluster)) {
            StateStore store =
                    stores(proxy.client(), StateStores.Settings.LOCK_DURATION).open(spec());
            assertThat(store.read().exists()).isFalse();
            assertThat(secrets()).isEmpty();
            Snapshot stored = create(store, "a");
            proxy.calls.clear();

            assertThat(store.read().snapshot()).isSameAs(stored);
            assertThat(proxy.calls).containsExactly("GET /api/v1/namespaces/" + namespace + "/secrets/" + NAME);
            assertThat(apply(store, _ -> {})).isEqualTo(stored);
            assertThat(proxy.calls).noneMatch(call -> call.matches("(PUT|POST) .*/secrets.*"));
        }
    }

    @Test
    void namesTheCreatesThatWereNeverRecorded() {
        apply(
                store(),
                recorder -> Stream.of("a", "b[\"x\\\"\"]").map(States::instance).forEach(recorder::noteCreate));
        assertThat(uncached(spec()).read().unresolved()).containsOnly(instance("a"), instance("b[\"x\\\"\"]"));

        create(store(), "a");
        try (LockedState locked = store().lock("apply", _ -> {})) {
            Snapshot before = locked.current().snapshot();
            locked.dropUnresolved(List.of(instance("b[\"x\\\"\"]")));
            locked.confirm(before);
        }
        assertThat(secret(NAME).getData()).containsOnlyKeys("tfstate");
    }

    @Test
    void refusesAPlanFromAnEarlierState() {
        Snapshot planned = create(store(), "a");
        create(store(), "b");
        try (LockedState locked = store().lock("apply", _ -> {})) {
            assertThatThrownBy(() -> locked.recorder(planned)).isInstanceOf(StateException.Changed.class);
        }
    }

    @Test
    void storesTwentyMebibytesAndGoesBackToOneSecretWhenThatFits() {
        StateSpec spec =
                new StateSpec(namespace, "default", "app", StateKind.SECRET, 0, Passphrases.NONE, spec().owner());
        Map<ObjectAddress, Optional<StoredObject>> objects = new HashMap<>();
        IntStream.range(0, 20)
                .forEach(index -> objects.put(address("big[" + index + "]"), Optional.of(bulky(MIB, index))));
        Snapshot stored = apply(stores.open(spec), recorder -> recorder.record(objects, Optional.empty()));

        assertThat(StateFormat.encode(stored).length).isGreaterThan(20 * MIB);
        assertThat(uncached(spec).read().snapshot().equals(stored)).isTrue();
        List<String> chunks = stateChunks();
        apply(stores.open(spec), recorder -> recorder.noteCreate(instance("a")));
        assertThat(stateChunks()).hasSameSizeAs(chunks);

        objects.replaceAll((_, _) -> Optional.empty());
        apply(stores.open(spec), recorder -> recorder.record(objects, Optional.empty()));
        assertThat(secrets()).map(secret -> secret.getMetadata().getName()).containsExactly(NAME);
    }

    @Test
    void refusesAMissingOrDamagedChunkAndRollsBack() {
        Snapshot stored = createBulky(store(), "a");
        Shelf shelf = shelf(StateKind.SECRET);
        String chunk = stateChunks().getFirst();
        shelf.discard(chunk);
        assertThatThrownBy(() -> uncached(spec()).read())
                .isInstanceOf(StateException.Unreadable.class)
                .hasMessageContaining(chunk + ", is missing");
        shelf.save(shelf.blank(chunk).withData("chunk", bytes("rot")));
        assertThatThrownBy(() -> create(uncached(spec()), "b"))
                .isInstanceOf(StateException.Unreadable.class)
                .hasMessageContaining("digest");

        StateRepair repair = uncached(spec()).repair();
        repair.push(repair.read(repair.history().getFirst()), true, StateRepair.Seen.NOTHING, "rollback");
        assertThat(uncached(spec()).read().snapshot().equals(stored.withVersion(stored.lineage(), stored.serial() + 1)))
                .isTrue();
    }

    @Test
    void keepsOneSnapshotForEachOfTheLastRunsWithoutTofusLabels() {
        Stream.of("a", "b", "c").forEach(name -> create(store(), name));
        StateRepair repair = store().repair();

        assertThat(repair.history())
                .map(entry -> names(repair.read(entry)))
                .containsExactly(List.of("a", "b", "c"), List.of("a", "b"));
        assertThat(secrets())
                .filteredOn(secret -> secret.getMetadata().getLabels().containsKey("tfstate"))
                .hasSize(1);
    }

    @Test
    void movesBetweenSecretAndConfigMap() {
        Snapshot stored = createBulky(store(), "a");
        StateSpec inConfigMap = spec(StateKind.CONFIG_MAP, Passphrases.NONE);
        assertThat(stores.open(inConfigMap).read().needsMove()).isTrue();
        move(inConfigMap);

        assertThat(secret(NAME)).isNull();
        assertThat(stateChunks()).isEmpty();
        assertThat(uncached(inConfigMap).read()).matches(read -> read.snapshot().equals(stored) && !read.needsMove());
        create(store(), "b");
        assertThat(client.configMaps().inNamespace(namespace).list().getItems()).isEmpty();
        assertThat(names(uncached(spec()).read().snapshot())).containsExactly("a", "b");
    }

    @Test
    void putsASensitiveValueInAConfigMapOnlyEncrypted() {
        apply(store(), recorder -> put(recorder, "harmless", sensitiveAt("input")));
        move(spec(StateKind.CONFIG_MAP, Passphrases.NONE));
        apply(store(), recorder -> put(recorder, "password", sensitiveAt("id")));

        assertThatThrownBy(() -> move(spec(StateKind.CONFIG_MAP, Passphrases.NONE)))
                .isInstanceOf(StateException.Refused.class)
                .hasMessageContaining("terraform_data.password");
        move(spec(StateKind.CONFIG_MAP, Passphrases.of(PASSPHRASE)));
        StateSpec decrypting = spec(StateKind.CONFIG_MAP, new Passphrases(Optional.empty(), Optional.of(PASSPHRASE)));
        assertThat(stores.open(decrypting).read()).matches(read -> read.encrypted() && read.needsMove());
        assertThatThrownBy(() -> move(decrypting)).isInstanceOf(StateException.Refused.class);
    }

    @Test
    void encryptsAndRotatesEverythingBesideTheState() {
        Snapshot stored = apply(store(), recorder -> {
            States.create(recorder, "canary");
            recorder.noteCreate(instance("canary2"));
        });
        store().documents().write("plan", bytes("canary"));
        StateSpec first = spec(StateKind.SECRET, Passphrases.of(PASSPHRASE));
        assertThat(stores.open(first).read().encrypted()).isTrue();
        assertThat(secrets())
                .flatMap(secret -> secret.getData().values())
                .hasSize(4)
                .map(value -> new String(Gzip.expand(Base64.getDecoder().decode(value)), StandardCharsets.UTF_8))
                .allMatch(text -> text.contains("encrypted_data") && !text.contains("canary"));

        String next = "another sixteen bytes";
        StateStore rotated = stores.open(spec(StateKind.SECRET, Passphrases.of(next)));
        Secret before = secret(NAME);
        assertThatThrownBy(() -> create(rotated, "b"))
                .isInstanceOf(StateException.Unreadable.class)
                .hasMessageContaining("does not decrypt");
        assertThatThrownBy(() -> store().read()).hasMessageContaining("spec.state.encryption");
        assertThat(secret(NAME)).isEqualTo(before);

        stores.open(spec(StateKind.SECRET, new Passphrases(Optional.of(next), Optional.of(PASSPHRASE))))
                .read();
        assertThat(rotated.read())
                .matches(read ->
                        read.snapshot().equals(stored) && read.unresolved().size() == 1);
        assertThat(rotated.documents().read("plan")).contains(bytes("canary"));
        assertThat(rotated.repair().read(rotated.repair().history().getFirst())).isEqualTo(stored);
        assertThatThrownBy(() -> stores.open(spec(StateKind.SECRET, Passphrases.of("short"))))
                .isInstanceOf(StateException.Refused.class);
    }

    @Test
    void aPushThatIsFirstToEncryptLeavesNoHistoryInTheClear() {
        Snapshot first = create(store(), "a");
        create(store(), "b");
        stores.open(spec(StateKind.SECRET, Passphrases.of(PASSPHRASE)))
                .repair()
                .push(first, true, StateRepair.Seen.NOTHING, "rollback");

        assertThat(secrets())
                .flatMap(secret -> secret.getData().values())
                .map(value -> new String(Gzip.expand(Base64.getDecoder().decode(value)), StandardCharsets.UTF_8))
                .allMatch(text -> text.contains("encrypted_data"));
    }

    @Test
    void keepsDocumentsOfAnySize() {
        SideDocuments documents = store().documents();
        byte[] large = bytes(bulky(2 * MIB, 1).attributes());
        documents.reserve("plan");
        assertThat(documents.read("plan")).isEmpty();
        documents.write("plan", large);
        documents.reserve("plan");
        create(store(), "a");
        assertThat(Arrays.equals(documents.read("plan").orElseThrow(), large)).isTrue();

        documents.delete("plan");
        assertThat(secrets())
                .map(secret -> secret.getMetadata().getLabels().getOrDefault(Part.LABEL, "state"))
                .containsOnly("state", "history");
    }

    @Test
    void servesOneStackAtATime() {
        StateStore second = stores.open(specOf("second", "default", "app"));
        store().lock("plan", _ -> {}).close();
        assertThatThrownBy(() -> create(second, "b")).isInstanceOf(StateException.Owned.class);
        create(store(), "a");
        assertThatThrownBy(second::read)
                .isInstanceOf(StateException.Owned.class)
                .hasMessageContaining("The Stack app");
        second.release();
        assertThat(secret(NAME).getFinalizers()).containsExactly(StateStores.FINALIZER);

        store().release();
        assertThat(secrets()).allMatch(secret -> secret.getFinalizers().isEmpty());
        assertThat(stores.open(specOf("gone", "default", "app")).read().owner())
                .map(StateOwner::name)
                .contains("gone");
        assertThat(second.read().owner()).map(StateOwner::name).contains("second");
    }

    @Test
    void leavesAloneWhatIsNotThisStates() {
        kubectl("create", "secret", "generic", NAME, "--from-literal=password=x");
        assertThatThrownBy(() -> create(store(), "a"))
                .isInstanceOf(StateException.Unreadable.class)
                .hasMessageContaining("other data");

        StateStore store = stores.open(specOf("one", "a-b", "c"));
        create(store, "a");
        store.documents().reserve("plan");
        kubectl("label", "secret", parts("document").getFirst(), Drawer.LABEL + "-");
        assertThatThrownBy(() -> store.documents().write("plan", bytes("x")))
                .isInstanceOf(StateException.Unreadable.class);
        store.release();
        assertThatThrownBy(() -> stores.open(specOf("two", "a", "b-c")).read())
                .hasMessageContaining("the workspace \"a-b\"");
    }

    @Test
    void leavesANewerFormatUntouched() {
        Shelf shelf = shelf(StateKind.SECRET);
        shelf.save(shelf.blank(NAME)
                .withData(Head.KEY, Gzip.compress(bytes("{\"version\":5,\"serial\":1,\"lineage\":\"x\"}"))));
        Secret before = secret(NAME);

        assertThatThrownBy(() -> create(store(), "a"))
                .isInstanceOf(StateException.Unreadable.class)
                .hasMessageContaining("version");

        assertThat(secret(NAME)).isEqualTo(before);
        assertThat(holder()).isNull();
    }

    @Test
    void derivesAKeyOnceAndWritesWithTheSaltThatItRead() {
        DerivedKeys keys = new DerivedKeys();
        DerivedKeys.Recipe cheap = new DerivedKeys.Recipe("c2FsdA==", 10, "sha256", 32);
        DerivedKeys.Recipe strong = new DerivedKeys.Recipe("c2FsdA==", 600_000, "sha512", 32);

        keys.offer(PASSPHRASE, cheap);
        keys.offer(PASSPHRASE, strong);

        assertThat(keys.key(PASSPHRASE, cheap)).isSameAs(keys.key(PASSPHRASE, cheap));
        assertThat(keys.recipeForWriting(PASSPHRASE)).isEqualTo(strong);
    }

    @Test
    void worksForTheLongestNames() {
        String start = "a".repeat(39) + "." + "b".repeat(212);
        for (String name : List.of(start + "1", start + "2")) {
            StateStore store = stores.open(specOf(name, "w".repeat(63), name));
            assertThat(names(createBulky(store, "r" + name.charAt(252)))).hasSize(1);
            assertThat(store.documents().write("d".repeat(30), bytes("x"))).isTrue();
            assertThat(store.repair().history()).hasSize(1);
        }
    }

    @Test
    void letsAPersonDeleteItAndKeepsItInTheHistory() {
        StateSpec noHistory =
                new StateSpec(namespace, "default", "app", StateKind.SECRET, 0, Passphrases.NONE, spec().owner());
        Snapshot stored = create(stores.open(noHistory), "a");
        kubectl("delete", "--wait=false", "secret/" + NAME, "lease/lock-" + NAME);

        assertThat(stores.open(noHistory).read().exists()).isFalse();
        assertThat(secret(NAME)).isNull();
        StateRepair repair = store().repair();
        assertThat(repair.push(repair.read(repair.history().getFirst()), false, StateRepair.Seen.NOTHING, "push")
                        .state())
                .isEqualTo(stored.state());
    }

    @Test
    void removesOnlyAnEmptyStateAndThenEverything() {
        create(store(), "a");
        store().documents().reserve("plan");
        try (LockedState locked = store().lock("destroy", _ -> {})) {
            assertThatThrownBy(locked::remove).isInstanceOf(StateException.Refused.class);
            delete(locked.recorder(locked.current().snapshot()), "a");
            locked.remove();
        }
        store().release();
        assertThat(kubectl("get", "secrets,leases", "-o=name")).isEmpty();
    }

    @Test
    void readsRemoteStatesOfItsOwnNamespaceOnly() {
        Snapshot stored = create(stores.open(spec(StateKind.CONFIG_MAP, Passphrases.NONE)), "a");
        RemoteStates remote = stores.remoteStates(namespace, Passphrases.NONE);

        assertThat(remote.kubernetes(Optional.empty(), "default", "app")).contains(stored);
        assertThat(remote.kubernetes(Optional.of(namespace), "default", "none")).isEmpty();
        assertThatThrownBy(() -> remote.kubernetes(Optional.of("default"), "default", "app"))
                .hasMessageContaining("its own namespace");
        assertThatThrownBy(() -> remote.kubernetes(Optional.empty(), "default", "app/../../x"))
                .hasMessageContaining("Invalid state suffix");
    }

    private void move(StateSpec spec) {
        try (LockedState locked = stores.open(spec).lock("move", _ -> {})) {
            locked.move();
        }
    }

    private static StoredObject sensitiveAt(String attribute) {
        return new StoredObject(
                BUILT_IN,
                false,
                0,
                object("x").attributes(),
                Map.of(),
                Set.of(ValuePath.ROOT.attribute(attribute)),
                Bytes.EMPTY,
                BlockSet.EMPTY,
                false,
                Map.of());
    }
}
