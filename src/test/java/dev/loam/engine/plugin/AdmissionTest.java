package dev.loam.engine.plugin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.loam.engine.diagnostic.Cancellation;
import dev.loam.engine.process.Children;
import dev.loam.engine.process.Launcher;
import dev.loam.testing.Providers;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class AdmissionTest {
    private static final long SIZE = 100 << 20;

    private final Admission admission = new Admission(4 * SIZE);
    private final Cancellation cancellation = new Cancellation();

    private static Children run() {
        return Launcher.direct().open(Providers.context(Path.of("/"), Map.of()));
    }

    private CompletableFuture<Runnable> admit(Children run, String scope, long size) {
        return CompletableFuture.supplyAsync(
                () -> admission.admit(run, scope, size, cancellation), Thread::startVirtualThread);
    }

    private void knownToNeedOne(String... scopes) {
        for (String scope : scopes) {
            try (Children run = run()) {
                admit(run, scope, SIZE).join();
            }
        }
    }

    private static void staysWaiting(CompletableFuture<?> waiter) {
        await().during(Duration.ofMillis(100)).until(() -> !waiter.isDone());
    }

    @Test
    void largeProvidersWaitTheirTurnAndSmallOnesDoNot() {
        knownToNeedOne("known");
        List<Children> running = Stream.generate(AdmissionTest::run).limit(4).toList();
        running.forEach(run -> admit(run, "known", SIZE).join());

        var fifth = admit(run(), "known", SIZE);
        staysWaiting(fifth);
        var sixth = admit(run(), "known", SIZE);
        assertThat(admit(run(), "small", 1 << 20)).succeedsWithin(Duration.ofSeconds(10));

        running.getFirst().close();
        assertThat(fifth).succeedsWithin(Duration.ofSeconds(10));
        staysWaiting(sixth);
        cancellation.cancel("Enough.");
        assertThatThrownBy(sixth::join).hasCauseInstanceOf(Cancellation.CancelledException.class);
    }

    @Test
    void runsThatEachNeedMoreThanTheBudgetFinishOneAtATime() {
        knownToNeedOne("a", "b", "c");
        Map<String, Children> runs = Map.of("a", run(), "b", run(), "c", run());
        runs.forEach((scope, run) -> admit(run, scope, SIZE).join());

        var finished = runs.entrySet().stream()
                .map(run -> CompletableFuture.allOf(Stream.generate(() -> admit(run.getValue(), run.getKey(), SIZE))
                                .limit(6)
                                .toArray(CompletableFuture[]::new))
                        .thenApply(_ -> run.getValue()))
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
        try (Children large = run()) {
            admit(large, "a", SIZE).join();
            var second = admit(run(), "b", SIZE);
            staysWaiting(second);
            cancellation.cancel("Enough.");
        }
    }
}
