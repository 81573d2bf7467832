package dev.loam.operator.schedule;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class TurnsTest {
    private static final Duration NEVER = Duration.ofDays(1);

    @Test
    void aChangeGoesAheadOfRoutineChecks() {
        Turns turns = new Turns(1, NEVER);
        Turns.Turn first = turns.await("first", Priority.ROUTINE).orElseThrow();
        var second = ask(turns, "second", 1);
        var third = ask(turns, "third", 2);

        turns.await("edited", Priority.CHANGE).orElseThrow().close();
        turns.promote("third");
        third.join().orElseThrow().close();
        assertThat(second).isNotDone();
        first.close();
        assertThat(second.join()).isPresent();
    }

    @Test
    void aSlowRunGivesItsPlaceToTheNext() {
        Turns turns = new Turns(1, Duration.ofMillis(50));
        assertThat(turns.await("slow", Priority.ROUTINE)).isPresent();
        assertThat(turns.await("next", Priority.ROUTINE)).isPresent();
        assertThat(turns.running()).isEqualTo(2);
    }

    @Test
    void closingCancelsWhatRunsAndWaitsForIt() {
        Turns turns = new Turns(1, NEVER);
        Turns.Turn running = turns.await("running", Priority.ROUTINE).orElseThrow();
        var waiting = ask(turns, "waiting", 1);
        CompletableFuture<Void> closed =
                CompletableFuture.runAsync(() -> turns.close("stop"), Thread::startVirtualThread);
        assertThat(waiting.join()).isEmpty();
        await().until(running.cancellation()::isCancelled);
        assertThat(closed).isNotDone();
        running.close();
        closed.join();
    }

    private static CompletableFuture<Optional<Turns.Turn>> ask(Turns turns, String owner, int waitingThen) {
        var turn =
                CompletableFuture.supplyAsync(() -> turns.await(owner, Priority.ROUTINE), Thread::startVirtualThread);
        await().until(() -> turns.waiting() == waitingThen);
        return turn;
    }
}
