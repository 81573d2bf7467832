package dev.loam.kube.state;

import static dev.loam.engine.state.States.address;
import static dev.loam.engine.state.States.instance;
import static dev.loam.engine.state.States.names;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loam.engine.address.BlockSet;
import dev.loam.engine.address.ObjectAddress;
import dev.loam.engine.state.Snapshot;
import dev.loam.engine.state.StateRecorder;
import dev.loam.engine.state.States;
import dev.loam.engine.state.StoredObject;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Midway through a long apply, only the changes since a snapshot are written. */
class LongApplyTest extends StoreFixture {
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void eachWriteIsWholeToAReader(boolean encrypted) {
        StateSpec spec = spec(StateKind.SECRET, encrypted ? Passphrases.of(PASSPHRASE) : Passphrases.NONE);
        StateStore reader = uncached(spec);
        Map<ObjectAddress, StoredObject> expected = new HashMap<>();
        Set<List<String>> bases = new HashSet<>();
        Random random = new Random(1);

        Snapshot stored = apply(stores.open(spec), recorder -> {
            recorder.record(States.entangled(), Optional.empty());
            States.entangled().forEach((address, object) -> expected.put(address, object.orElseThrow()));
            BlockSet dependencies = BlockSet.EMPTY;
            for (int step = 0; step < 30; step++) {
                ObjectAddress address = new ObjectAddress(
                        instance("a[\"" + random.nextInt(3) + "\"]"),
                        Optional.of("0000abcd").filter(_ -> random.nextBoolean()));
                dependencies = dependencies.union(
                        BlockSet.of(Stream.of(instance("d" + step).block())));
                Optional<StoredObject> object = Optional.of(
                                step % 12 == 11
                                        ? States.bulky(300_000, step)
                                        : States.dependent("s" + step, dependencies))
                        .filter(_ -> random.nextInt(3) > 0);
                recorder.record(Map.of(address, object), Optional.empty());
                expected.compute(address, (_, _) -> object.orElse(null));

                assertThat(reader.peek().snapshot().state().objects().equals(expected))
                        .as("step %d", step)
                        .isTrue();
                bases.add(stateChunks());
            }
        });

        assertThat(bases).as("sets of chunks").hasSizeBetween(2, 4);
        assertThat(stored.state().objects().equals(expected)).isTrue();
        assertThat(reader.peek().snapshot().equals(stored)).isTrue();
        assertThat(stateChunks()).isEmpty();
    }

    @Test
    void theNextRunBringsBackTofusLayoutAfterACrash() {
        cutOffMidway(store());
        assertThat(stateChunks()).hasSize(1);

        StoredState read = uncached(spec()).read();

        assertThat(names(read.snapshot())).containsExactly("a");
        assertThat(read.unresolved()).containsExactly(instance("cut"));
        assertThat(stateChunks()).isEmpty();
        assertThat(Gzip.expand(Base64.getDecoder().decode(secret(NAME).getData().get("tfstate"))))
                .startsWith(bytes("{\"version\":4,"));
    }

    @Test
    void refusesDamagedChanges() {
        cutOffMidway(store());
        Shelf shelf = shelf(StateKind.SECRET);
        KubeObject head = shelf.get(NAME).orElseThrow();
        shelf.save(head.withData(
                Head.KEY,
                bytes(new String(head.data(Head.KEY), StandardCharsets.UTF_8)
                        .replace("\"changes\":\"H4", "\"changes\":\"AA"))));

        assertThatThrownBy(() -> uncached(spec()).read())
                .isInstanceOf(StateException.Unreadable.class)
                .hasMessageContaining("digest");
    }

    private static void cutOffMidway(StateStore store) {
        try (LockedState locked = store.lock("apply", _ -> {})) {
            StateRecorder recorder = locked.recorder(locked.current().snapshot());
            Map<ObjectAddress, Optional<StoredObject>> passing = new HashMap<>(States.entangled());
            recorder.record(passing, Optional.empty());
            passing.replaceAll((_, _) -> Optional.empty());
            passing.put(
                    address("a"),
                    Optional.of(States.dependent(
                            "a", BlockSet.of(Stream.of(instance("b").block())))));
            recorder.record(passing, Optional.empty());
            recorder.noteCreate(instance("cut"));
        }
    }
}
