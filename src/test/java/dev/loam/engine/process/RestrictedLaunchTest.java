package dev.loam.engine.process;

import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.lang.foreign.Arena;
import java.lang.foreign.ValueLayout;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class RestrictedLaunchTest {
    @Test
    void aChildEndsIfItsSupervisorDiesBeforeItsFirstAnswer() throws Exception {
        try (Landlock ruleset = new Landlock(Landlock.abi());
                Arena arena = Arena.ofConfined()) {
            ruleset.allowReading(Path.of("/"));
            RestrictedLaunch launch = new RestrictedLaunch(
                    new Spawner.Launch(
                            List.of("/bin/true"), new ChildContext(Path.of("/"), Map.of(), List.of(), List.of())),
                    ruleset,
                    Landlock.abi(),
                    2);
            FutureTask<Long> pid = new FutureTask<>(launch::perform);
            Thread.ofPlatform().daemon().start(pid);
            long listener = launch.awaitListener();
            long untilAsked =
                    arena.allocateFrom(ValueLayout.JAVA_INT, (int) listener, 1).address();
            await().until(() -> Linux.call(Syscall.PPOLL, untilAsked, 1, 0, 0, 0) == 1);

            Linux.close(listener);

            assertThatThrownBy(() -> pid.get(30, TimeUnit.SECONDS))
                    .isInstanceOf(ExecutionException.class)
                    .hasMessageContaining("Cannot run /bin/true");
        }
    }
}
