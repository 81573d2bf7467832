package dev.loam.operator.schedule;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.loam.engine.diagnostic.Cancellation;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class MemoryBudgetTest {
    private static final long SIZE = 100 << 20;
    private static final Duration SOON = Duration.ofSeconds(10);

    private MemoryBudget budget = new MemoryBudget(4 * SIZE, Duration.ofDays(1));
    private final Cancellation cancellation = new Cancellation();

    @AfterEach
    void endTheWaits() {
        cancellation.cancel("Enough.");
    }

    private MemoryBudget.Share run(String namespace, String stack) {
        return budget.open(namespace, stack, cancellation);
    }

    private static CompletableFuture<Runnable> start(MemoryBudget.Share run) {
        return CompletableFuture.supplyAsync(() -> run.await(SIZE), Thread::startVirtualThread);
    }

    private MemoryBudget.Share running(String namespace, String stack, int providers) {
        MemoryBudget.Share run = run(namespace, stack);
        for (int count = 0; count < providers; count++) {
            assertThat(start(run)).succeedsWithin(SOON);
        }
        return run;
    }

    private static void staysWaiting(CompletableFuture<?> waiter) {
        await().during(Duration.ofMillis(100)).until(() -> !waiter.isDone());
    }

    @Test
    void aNamespaceLeavesRoomForAnotherWhichThenGoesFirst() {
        running("a", "known", 1).close();
        List<MemoryBudget.Share> busy =
                Stream.generate(() -> running("a", "known", 1)).limit(3).toList();
        var fourth = start(run("a", "known"));
        staysWaiting(fourth);
        run("a", "small").await(1 << 20);

        MemoryBudget.Share other = running("b", "known", 1);
        var later = start(run("c", "known"));
        staysWaiting(later);
        other.close();
        assertThat(later).succeedsWithin(SOON);
        busy.getFirst().close();
        staysWaiting(fourth);
        busy.getLast().close();
        assertThat(fourth).succeedsWithin(SOON);

        var fifth = start(run("a", "known"));
        staysWaiting(fifth);
        cancellation.cancel("Enough.");
        assertThatThrownBy(fifth::join).hasCauseInstanceOf(Cancellation.CancelledException.class);
    }

    @Test
    void aLongRunThatHoldsTheWholeBudgetDelaysOnlyItsOwnNamespace() {
        budget = new MemoryBudget(4 * SIZE, Duration.ofMillis(20));
        running("a", "huge", 6);
        var own = start(run("a", "next"));
        staysWaiting(own);

        List.of("b", "c", "d").forEach(namespace -> running(namespace, "new", 1));
        staysWaiting(start(run("e", "new")));
        assertThat(own).isNotDone();
    }

    @Test
    void aLongRunGivesBackWhatItNeverNeeded() {
        budget = new MemoryBudget(4 * SIZE, Duration.ofMillis(20));
        List.of("first", "second", "third").forEach(stack -> running("a", stack, 1));
        staysWaiting(start(run("a", "fourth")));
    }

    @Test
    void runsThatEachNeedMoreThanTheBudgetFinishOneAtATime() {
        List<String> names = List.of("a", "b", "c");
        names.forEach(name -> running(name, name, 1).close());
        var finished = names.stream().map(name -> running(name, name, 1)).toList().stream()
                .map(run -> CompletableFuture.allOf(
                                Stream.generate(() -> start(run)).limit(6).toArray(CompletableFuture[]::new))
                        .thenApply(_ -> run))
                .collect(Collectors.toCollection(ArrayList::new));

        while (!finished.isEmpty()) {
            await().during(Duration.ofMillis(100))
                    .until(() ->
                            finished.stream().filter(CompletableFuture::isDone).count() == 1);
            var done = finished.stream()
                    .filter(CompletableFuture::isDone)
                    .findFirst()
                    .orElseThrow();
            finished.removeIf(CompletableFuture::isDone);
            done.join().close();
        }
        running("a", "a", 1);
        staysWaiting(start(run("b", "b")));
    }
}
