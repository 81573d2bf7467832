package dev.loam.engine.state;

import static dev.loam.engine.state.States.address;
import static dev.loam.engine.state.States.decode;
import static dev.loam.engine.state.States.encode;
import static dev.loam.engine.state.States.instance;
import static dev.loam.engine.state.States.names;
import static dev.loam.engine.state.States.object;
import static dev.loam.engine.state.States.put;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.loam.engine.address.BlockSet;
import dev.loam.engine.diagnostic.DiagnosticException;
import dev.loam.engine.diagnostic.Diagnostics;
import java.io.IOException;
import java.nio.Buffer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class GroupedRecorderTest {
    private final Sink sink = new Sink();

    private static final class Sink implements StateSink {
        final List<Write> stored = new CopyOnWriteArrayList<>();
        final List<Write> rescued = new CopyOnWriteArrayList<>();
        final AtomicInteger attempts = new AtomicInteger();
        volatile CompletableFuture<?> gate = CompletableFuture.completedFuture(true);
        volatile boolean failing;
        volatile boolean lost;

        @Override
        public void store(Write write) throws IOException, LostException {
            attempts.incrementAndGet();
            gate.join();
            if (lost) {
                throw new LostException("Taken over.");
            }
            if (failing) {
                throw new IOException("down");
            }
            stored.add(write);
        }

        @Override
        public String rescue(Write write) {
            rescued.add(write);
            return "Saved elsewhere.";
        }
    }

    @Test
    void takesAllThatFinishedDuringOneWriteIntoTheNext() {
        GroupedRecorder recorder = new GroupedRecorder(Snapshot.NONE, Set.of(), sink);
        sink.gate = new CompletableFuture<>();
        List<Thread> threads = IntStream.range(0, 2000)
                .mapToObj(index -> Thread.startVirtualThread(() -> put(recorder, "a[" + index + "]", object("x"))))
                .toList();
        await().until(() -> threads.stream().allMatch(thread -> thread.getState() == Thread.State.WAITING));
        sink.gate.complete(null);

        assertThat(recorder.finish(Map.of()).objects()).hasSize(2000);
        assertThat(sink.stored).hasSizeLessThanOrEqualTo(2);
        assertThat(snapshot(sink.stored.getLast()).state().objects()).hasSize(2000);
    }

    @Test
    void writesBytesInProportionToTheLengthOfAChain() {
        assertThat(bytesForAChainOf(12_000)).isLessThan(6 * bytesForAChainOf(3_000));
    }

    private long bytesForAChainOf(int length) {
        WriteEncoder encoder = new WriteEncoder(Snapshot.NONE);
        BlockSet earlier = BlockSet.EMPTY;
        StateSink.Write last = encoder.next(true, false, Set.of());
        long bytes = 0;
        for (int link = 0; link < length; link++) {
            encoder.put(States.address("n" + link), Optional.of(States.dependent("x", earlier)));
            earlier = earlier.plus(
                    List.of(BlockSet.Member.of(States.instance("n" + link).block())));
            StateSink.Write write = encoder.next(true, false, Set.of());
            bytes += (write.json().equals(last.json()) ? 0 : write.json().capacity())
                    + write.changes().map(Buffer::capacity).orElse(0);
            last = write;
        }
        assertThat(snapshot(last).state().objects()).hasSize(length);
        assertThat(snapshot(last)).isEqualTo(snapshot(encoder.next(false, true, Set.of())));
        return bytes;
    }

    @Test
    void countsASerialForEachChangeOfContentAndNoneForANote() {
        GroupedRecorder recorder = new GroupedRecorder(Snapshot.NONE, Set.of(), sink);
        States.create(recorder, "a");
        States.create(recorder, "b");
        put(recorder, "b", object("b"));
        recorder.finish(Map.of());

        assertThat(sink.stored)
                .map(write -> snapshot(write).serial() + " " + write.notes())
                .containsExactly("1 [terraform_data.a]", "2 []", "2 [terraform_data.b]", "3 []");
        assertThat(sink.stored)
                .map(write -> snapshot(write).lineage())
                .containsOnly(sink.stored.getFirst().lineage());
    }

    @Test
    void writesTheRefreshedStateOnlyIfItDiffers() {
        Snapshot from = new Snapshot("l", 7, new State(Map.of(address("a"), object("a")), Map.of()), Map.of());
        GroupedRecorder same = new GroupedRecorder(from, Set.of(), sink);
        same.begin(decode(encode(from)).state());
        same.finish(Map.of());
        assertThat(sink.stored).isEmpty();

        State moved = new State(Map.of(address("b"), object("a")), Map.of());
        GroupedRecorder other = new GroupedRecorder(from, Set.of(), sink);
        other.begin(moved);
        other.finish(Map.of());
        assertThat(sink.stored)
                .map(GroupedRecorderTest::snapshot)
                .containsExactly(new Snapshot("l", 8, moved, Map.of()));
    }

    @Test
    void keepsACrashsNoteUntilItsInstanceGetsAnObject() {
        GroupedRecorder recorder = new GroupedRecorder(Snapshot.NONE, Set.of(instance("a")), sink);
        recorder.noteCreate(instance("a"));
        recorder.record(Map.of(), Optional.of(instance("a")));
        States.create(recorder, "b");
        assertThat(sink.stored.getLast().notes()).containsExactly(instance("a"));

        States.create(recorder, "a");
        assertThat(sink.stored.getLast().notes()).isEmpty();
    }

    @Test
    void holdsBackNewChangesUntilAFailingWriteIsStored() {
        GroupedRecorder recorder = new GroupedRecorder(Snapshot.NONE, Set.of(), sink);
        sink.failing = true;
        CompletableFuture<?> result =
                CompletableFuture.runAsync(() -> put(recorder, "a", object("a")), Thread::startVirtualThread);
        await().until(() -> sink.attempts.get() >= 2);
        CompletableFuture<?> healthy = CompletableFuture.runAsync(recorder::awaitHealthy, Thread::startVirtualThread);
        await().until(() -> sink.attempts.get() >= 4);
        assertThat(List.of(result, healthy)).noneMatch(CompletableFuture::isDone);

        sink.failing = false;
        CompletableFuture.allOf(result, healthy).join();
        assertThat(sink.stored).map(write -> snapshot(write).serial()).containsExactly(1L);
    }

    @Test
    void rescuesEveryResultOnceNothingCanBeStored() {
        GroupedRecorder recorder = new GroupedRecorder(Snapshot.NONE, Set.of(), sink);
        States.create(recorder, "a");
        sink.lost = true;

        assertThatThrownBy(() -> put(recorder, "b", object("b"))).hasMessageContaining("Taken over. Saved elsewhere.");
        assertThatThrownBy(recorder::awaitHealthy).isInstanceOf(DiagnosticException.class);
        assertThatThrownBy(() -> recorder.noteCreate(instance("d"))).isInstanceOf(DiagnosticException.class);
        assertThatThrownBy(() -> put(recorder, "c", object("c"))).isInstanceOf(DiagnosticException.class);
        assertThatThrownBy(() -> recorder.finish(Map.of())).isInstanceOf(DiagnosticException.class);
        assertThat(names(snapshot(sink.rescued.getLast()))).containsExactly("a", "b", "c");
    }

    private static Snapshot snapshot(StateSink.Write write) {
        return StateFormat.decode(write.text(), new Diagnostics());
    }
}
