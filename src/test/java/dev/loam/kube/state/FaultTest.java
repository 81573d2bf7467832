package dev.loam.kube.state;

import static dev.loam.engine.state.States.address;
import static dev.loam.engine.state.States.bulky;
import static dev.loam.engine.state.States.instance;
import static dev.loam.engine.state.States.names;
import static dev.loam.engine.state.States.object;
import static dev.loam.engine.state.States.put;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.loam.engine.state.Snapshot;
import dev.loam.engine.state.StateRecorder;
import dev.loam.engine.state.States;
import dev.loam.kube.state.FaultProxy.Fault;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class FaultTest extends StoreFixture {
    private static final String WRITE = "PUT .*/secrets/" + NAME;

    private final FaultProxy proxy = new FaultProxy(cluster);
    private final StateStore proxied =
            stores(proxy.client(), StateStores.Settings.LOCK_DURATION).open(spec());
    private final StateStore shortLived =
            stores(proxy.client(), Duration.ofSeconds(1)).open(spec());

    @AfterEach
    void closeProxy() {
        proxy.close();
    }

    @Test
    void storesEveryResultThroughRandomFaults() {
        Random random = new Random(5);
        List<Fault> faults =
                List.of(Fault.NONE, Fault.NONE, Fault.NONE, Fault.ERROR, Fault.LOST_REPLY, Fault.CUT_REPLY);
        apply(proxied, recorder -> {
            proxy.faults = _ -> faults.get(random.nextInt(faults.size()));
            try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
                IntStream.range(0, 4)
                        .forEach(chain -> threads.execute(() -> IntStream.range(0, 8)
                                .forEach(link -> States.create(recorder, "r" + chain + "[" + link + "]"))));
            }
            put(recorder, "big", bulky(2 * MIB, 1));
            States.create(recorder, "last");
            proxy.heal();
        });

        assertThat(uncached(spec()).read())
                .matches(read -> read.snapshot().state().objects().size() == 34
                        && read.unresolved().isEmpty()
                        && !read.recoveryWaits());
    }

    @Test
    void recognisesItsOwnWritesWhenEveryFirstReplyIsLost() {
        AtomicInteger writes = new AtomicInteger();
        proxy.faults =
                call -> !call.startsWith("GET") && writes.incrementAndGet() % 2 == 1 ? Fault.LOST_REPLY : Fault.NONE;
        create(proxied, "a");
        createBulky(proxied, "b");
        proxied.documents().write("plan", bytes("x"));
        proxied.documents().delete("plan");

        assertThat(uncached(spec()).read().snapshot().serial()).isEqualTo(3);
        assertThat(holder()).isNull();
        assertThat(parts("recovery")).isEmpty();
        assertThat(parts("document")).isEmpty();
    }

    @Test
    void retriesARefusedWriteUntilItIsStored() {
        create(store(), "a");
        apply(proxied, recorder -> {
            AtomicInteger refusals = new AtomicInteger(3);
            proxy.faults = call -> call.matches(WRITE) && refusals.getAndDecrement() > 0 ? Fault.FORBIDDEN : Fault.NONE;
            put(recorder, "b", object("b"));
        });
        assertThat(names(uncached(spec()).read().snapshot())).containsExactly("a", "b");
    }

    @Test
    void takesNoOtherNotFoundForAMissingState() {
        proxy.always(".*", Fault.FALSE_NOT_FOUND);
        assertThatThrownBy(proxied::read).isInstanceOf(StateException.Unavailable.class);
    }

    @Test
    void writesThroughAConflictOverMetadataAndMakesAVanishedSecretAgain() {
        create(store(), "a");
        apply(store(), recorder -> {
            kubectl("label", "secret", NAME, "team=blue");
            States.create(recorder, "b");
            assertThat(secret(NAME).getMetadata().getLabels()).containsEntry("team", "blue");
            shelf(StateKind.SECRET).discard(NAME);
            States.create(recorder, "c");
        });
        assertThat(names(uncached(spec()).read().snapshot())).containsExactly("a", "b", "c");
    }

    @Test
    void readsTheNewStateIfTheOldIsReplacedUnderTheReader() {
        createBulky(store(), "a");
        proxy.once("GET .*-chunk-.*-1", () -> {
            create(store(), "b");
            return Fault.NONE;
        });
        assertThat(names(proxied.peek().snapshot())).containsExactly("a", "b");
    }

    @Test
    void collectsChunksThatACrashLeft() {
        proxy.always("DELETE .*", Fault.FORBIDDEN);
        createBulky(proxied, "a");
        create(proxied, "b");
        assertThat(stateChunks()).hasSizeGreaterThan(2);

        store().lock("plan", _ -> {}).close();
        assertThat(stateChunks()).hasSize(2);
        assertThat(names(uncached(spec()).read().snapshot())).containsExactly("a", "b");
    }

    @Test
    void finishesAMoveThatWasCutOff() {
        Snapshot stored = create(store(), "a");
        StateSpec inConfigMap = spec(StateKind.CONFIG_MAP, Passphrases.NONE);
        proxy.always("DELETE .*", Fault.FORBIDDEN);
        assertThatThrownBy(() -> create(stores(proxy.client(), PATIENCE).open(inConfigMap), "b"))
                .isInstanceOf(StateException.Unavailable.class);

        assertThat(uncached(inConfigMap).read().snapshot()).isEqualTo(stored);
        assertThat(secret(NAME)).isNull();
    }

    @Test
    void keepsItsLockForAsLongAsItLives() {
        StateStore other = store();
        try (LockedState _ = stores(client, Duration.ofSeconds(4)).open(spec()).lock("apply", _ -> {})) {
            await().during(Duration.ofSeconds(5))
                    .pollInterval(Duration.ofSeconds(1))
                    .atMost(PATIENCE)
                    .untilAsserted(() -> assertThatThrownBy(() -> other.lock("apply", _ -> {}))
                            .isInstanceOfSatisfying(StateException.Locked.class, locked -> {
                                assertThat(locked).hasMessageContaining("locked by operator-0");
                                assertThat(locked.freeIn()).isPresent();
                            }));
            assertThatThrownBy(() -> other.repair().unlock(false)).isInstanceOf(StateException.Locked.class);
        }
    }

    @Test
    void judgesAHolderByWhatItSeesAndNotByTheHoldersClock() {
        create(store(), "a");
        String held =
                "{\"spec\":{\"holderIdentity\":\"loam-other\",\"leaseDurationSeconds\":%d,\"renewTime\":\"%d-01-01T00:00:00.000000Z\"}}";

        kubectl("patch", "lease", "lock-" + NAME, "--type=merge", "-p", held.formatted(600, 2001));
        assertThatThrownBy(() -> create(store(), "b")).isInstanceOf(StateException.Locked.class);

        kubectl("patch", "lease", "lock-" + NAME, "--type=merge", "-p", held.formatted(1, 2999));
        assertThat(uncached(spec()).repair().unlock(false)).isPresent();
        assertThat(holder()).isNull();
    }

    @Test
    void freesADeadHoldersLockEvenWithNothingToApply() {
        create(store(), "a");
        try (LockedState _ = shortLived.lock("apply", _ -> {})) {
            proxy.always(".*", Fault.FORBIDDEN);
            uncached(spec()).read();
            await().atMost(PATIENCE).until(() -> holder() == null);
        }
    }

    @Test
    void unlocksOnceTheServerIsBack() {
        try (LockedState _ = shortLived.lock("apply", _ -> {})) {
            proxy.always(".*", Fault.FORBIDDEN);
        }
        assertThat(holder()).isNotNull();
        proxy.heal();
        await().atMost(PATIENCE).until(() -> holder() == null);
    }

    @Test
    void givesUpAStateOnlyAfterALiveRunAndFreesADeadOnesLock() {
        create(store(), "a");
        try (LockedState _ = store().lock("apply", _ -> {})) {
            assertThatThrownBy(store()::release).isInstanceOf(StateException.Locked.class);
            assertThat(secret(NAME).getFinalizers()).isNotEmpty();
        }
        try (LockedState _ = shortLived.lock("apply", _ -> {})) {
            proxy.always(".*", Fault.FORBIDDEN);
            await().atMost(PATIENCE)
                    .ignoreException(StateException.Locked.class)
                    .untilAsserted(store()::release);
            assertThat(holder()).isNull();
            assertThat(secret(NAME).getFinalizers()).isEmpty();
        }
    }

    @Test
    void mergesWhatAPausedHolderFinishedAfterTheTakeover() {
        create(store(), "a");
        pauseDuring(recorder -> put(recorder, "b", object("b")), () -> {
            assertThat(store().read().unresolved()).containsExactly(instance("b"));
            create(store(), "c");
        });
        assertThat(names(store().peek().snapshot())).containsExactly("a", "c");
        assertThat(store().peek().recoveryWaits()).isTrue();

        StoredState merged = store().read();
        assertThat(names(merged.snapshot())).containsExactly("a", "b", "c");
        assertThat(merged).matches(read -> read.unresolved().isEmpty() && !read.recoveryWaits());
        assertThat(parts("recovery")).isEmpty();
    }

    @Test
    void aHolderThatResumesAfterItsStackHasGoneLeavesNoFinalizer() {
        create(store(), "a");

        pauseDuring(recorder -> put(recorder, "b", object("b")), store()::release);

        assertThat(secrets()).allMatch(secret -> secret.getFinalizers().isEmpty());
        assertThat(names(store().read().snapshot())).containsExactly("a", "b");
    }

    @Test
    void recoveredResultsGoWithTheCopyAndComeBackWithIt() {
        create(store(), "a");
        pauseDuring(recorder -> put(recorder, "b", object("b")), () -> {});
        store().release();
        kubectl("delete", "secrets", "--all");

        store().restoreKeptCopy();

        assertThat(names(store().read().snapshot())).containsExactly("a", "b");
        assertThat(inOperatorNamespace()).isEmpty();
    }

    @Test
    void holdsAppliesWhileRecoveredResultsConflict() {
        create(store(), "a");
        pauseDuring(
                recorder -> recorder.record(
                        Map.of(address("b"), Optional.of(object("first")), address("a"), Optional.empty()),
                        Optional.of(instance("b"))),
                () -> apply(store(), recorder -> put(recorder, "b", object("second"))));

        assertThat(store().read().recoveryWaits()).isTrue();
        assertThatThrownBy(() -> create(store(), "c"))
                .isInstanceOf(StateException.RecoveryWaits.class)
                .hasMessageContaining("terraform_data.b");
        store().repair().settleRecoveries();
        assertThat(store().read()).matches(read -> !read.recoveryWaits());
        assertThat(store().read().snapshot().state().objects()).isEqualTo(Map.of(address("b"), object("second")));
    }

    /** The holder's write hangs on its way to the server, with its renewals, until another has taken over and acted. */
    private void pauseDuring(Consumer<StateRecorder> change, Runnable meanwhile) {
        CompletableFuture<String> lost = new CompletableFuture<>();
        CompletableFuture<Fault> resumed = new CompletableFuture<>();
        CompletableFuture<Boolean> paused = new CompletableFuture<>();
        try (LockedState locked = shortLived.lock("apply", lost::complete)) {
            StateRecorder recorder = locked.recorder(locked.current().snapshot());
            recorder.noteCreate(instance("b"));
            proxy.faults = call ->
                    (call.matches(WRITE) && paused.complete(true)) || paused.isDone() ? resumed.join() : Fault.NONE;
            CompletableFuture<?> write =
                    CompletableFuture.runAsync(() -> change.accept(recorder), Thread::startVirtualThread);
            try {
                paused.join();
                await().atMost(PATIENCE)
                        .ignoreException(StateException.Locked.class)
                        .untilAsserted(() -> store().lock("plan", _ -> {}).close());
                meanwhile.run();
            } finally {
                resumed.complete(Fault.NONE);
            }
            assertThatThrownBy(write::join).hasMessageContaining("results are saved in the Secret");
            assertThatThrownBy(() -> shortLived.documents().write("plan", bytes("stale")))
                    .isInstanceOf(StateException.Changed.class);
            assertThat(lost).succeedsWithin(PATIENCE).asString().contains("The lock on " + NAME);
        }
    }
}
