package dev.loam.operator.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import io.javaoperatorsdk.operator.processing.event.ResourceID;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class InterestsTest {
    private static final ResourceID STACK = new ResourceID("app", "team");
    private static final Watched FIRST = new Watched(Watched.SECRET, "team", "first");
    private static final Watched SECOND = new Watched(Watched.SECRET, "team", "second");

    private final Interests interests = new Interests();

    @Test
    void aStackIsFoundWhileItIsBeingUpdated() {
        interests.set(STACK, Set.of(FIRST));
        CompletableFuture<Void> updates = CompletableFuture.runAsync(
                () -> IntStream.range(0, 200_000).forEach(_ -> interests.set(STACK, Set.of(FIRST))));
        do {
            assertThat(interests.in(FIRST)).containsExactly(STACK);
        } while (!updates.isDone());
    }

    @Test
    void followsTheLatestSpecUntilTheStackIsGone() {
        interests.set(STACK, Set.of(FIRST));
        interests.set(STACK, Set.of(SECOND));
        assertThat(interests.in(FIRST)).isEmpty();
        assertThat(interests.in(SECOND)).containsExactly(STACK);

        interests.forget(STACK);
        assertThat(interests.in(SECOND)).isEmpty();
    }
}
