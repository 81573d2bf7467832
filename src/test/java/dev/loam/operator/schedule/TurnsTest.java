package dev.loam.operator.schedule;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.javaoperatorsdk.operator.processing.event.ResourceID;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TurnsTest {
    private static final Duration NEVER = Duration.ofDays(1);
    private static final Duration SOON = Duration.ofSeconds(10);

    @Test
    void aChangeGoesAheadOfRoutineChecks() {
        Turns turns = new Turns(1, NEVER);
        Turns.Turn first = turns.await(id("first"), Priority.ROUTINE).orElseThrow();
        var second = ask(turns, "second", 1);
        var third = ask(turns, "third", 2);

        turns.await(id("edited"), Priority.CHANGE).orElseThrow().close();
        turns.promote(id("third"));
        third.join().orElseThrow().close();
        assertThat(second).isNotDone();
        first.close();
        assertThat(second.join()).isPresent();
    }

    @Test
    void aSlowRunGivesItsPlaceToTheNext() {
        Turns turns = new Turns(1, Duration.ofMillis(50));
        assertThat(turns.await(id("slow"), Priority.ROUTINE)).isPresent();
        assertThat(turns.await(id("next"), Priority.ROUTINE)).isPresent();
        assertThat(turns.running()).isEqualTo(2);
    }

    @Test
    void closingCancelsWhatRunsAndWaitsForIt() {
        Turns turns = new Turns(1, NEVER);
        Turns.Turn running = turns.await(id("running"), Priority.ROUTINE).orElseThrow();
        var waiting = ask(turns, "waiting", 1);
        CompletableFuture<Void> closed =
                CompletableFuture.runAsync(() -> turns.close("stop"), Thread::startVirtualThread);
        assertThat(waiting.join()).isEmpty();
        await().until(running.cancellation()::isCancelled);
        assertThat(closed).isNotDone();
        running.close();
        closed.join();
    }

    @Test
    void slowRunsOfSomeNamespacesLeavePlacesForAnother() {
        Turns turns = new Turns(4, Duration.ofMillis(1));
        flood(turns, "a", 100, Priority.CHANGE);
        await().during(Duration.ofMillis(100)).until(() -> turns.running() == 28);
        flood(turns, "b", 100, Priority.CHANGE);
        await().during(Duration.ofMillis(100)).until(() -> turns.running() == 28 + 14);

        assertThat(flood(turns, "other", 3, Priority.ROUTINE))
                .allSatisfy(turn -> assertThat(turn).succeedsWithin(SOON));
    }

    @Test
    void oneNamespaceUsesEveryWorkerUntilAnotherWantsItsShare() {
        Turns turns = new Turns(4, NEVER);
        flood(turns, "fleet", 1000, Priority.ROUTINE);
        await().until(() -> turns.running() == 4 && turns.waiting() == 996);
        assertThat(request(turns, new ResourceID("edited", "fleet"), Priority.CHANGE))
                .succeedsWithin(SOON);

        var others = flood(turns, "other", 3, Priority.ROUTINE);
        await().until(() -> turns.waiting() == 997
                && others.stream().filter(CompletableFuture::isDone).count() == 2);
        others.stream()
                .filter(CompletableFuture::isDone)
                .findAny()
                .orElseThrow()
                .join()
                .orElseThrow()
                .close();
        assertThat(others).allSatisfy(turn -> assertThat(turn).succeedsWithin(SOON));
    }

    @Test
    void namespacesTakeTurns() {
        Turns turns = new Turns(1, NEVER);
        Turns.Turn first = turns.await(id("first"), Priority.ROUTINE).orElseThrow();
        var second = ask(turns, "second", 1);
        var third = ask(turns, "third", 2);
        var other = request(turns, new ResourceID("late", "other"), Priority.ROUTINE);
        await().until(() -> turns.waiting() == 3);

        first.close();
        second.join().orElseThrow().close();
        assertThat(other).succeedsWithin(SOON);
        assertThat(third).isNotDone();
    }

    private static ResourceID id(String name) {
        return new ResourceID(name, "team");
    }

    private static List<CompletableFuture<Optional<Turns.Turn>>> flood(
            Turns turns, String namespace, int count, Priority priority) {
        return IntStream.range(0, count)
                .mapToObj(number -> request(turns, new ResourceID("s" + number, namespace), priority))
                .toList();
    }

    private static CompletableFuture<Optional<Turns.Turn>> request(Turns turns, ResourceID stack, Priority priority) {
        return CompletableFuture.supplyAsync(() -> turns.await(stack, priority), Thread::startVirtualThread);
    }

    private static CompletableFuture<Optional<Turns.Turn>> ask(Turns turns, String owner, int waitingThen) {
        var turn = request(turns, id(owner), Priority.ROUTINE);
        await().until(() -> turns.waiting() == waitingThen);
        return turn;
    }
}
