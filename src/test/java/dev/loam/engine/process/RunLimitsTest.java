package dev.loam.engine.process;

import static dev.loam.engine.process.ChildrenTest.shell;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.loam.engine.address.Resource;
import dev.loam.engine.diagnostic.Cancellation;
import dev.loam.engine.plugin.Plugins;
import dev.loam.engine.provider.Provider;
import dev.loam.engine.provider.ProviderFactory;
import dev.loam.engine.value.Value;
import dev.loam.testing.Providers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each script would end well within a minute if nothing stopped it. */
class RunLimitsTest {
    private static final String HOLD =
            "perl -e '$n = %d << 20; $a = q(x); $a x= $n; $| = 1; print qq(held\\n); sleep 30'";

    @TempDir
    Path root;

    private final Launcher launcher;

    private record Team(String team, AtomicBoolean full, List<String> memory) implements Tenant {
        Team(String team) {
            this(team, new AtomicBoolean(), new CopyOnWriteArrayList<>());
        }

        @Override
        public Runnable awaitMemory(Path provider) {
            memory.add("taken");
            return () -> memory.add("given back");
        }

        @Override
        public void filledDisk() {
            full.set(true);
        }
    }

    RunLimitsTest() throws IOException {
        launcher = new Launcher(new Sandbox(
                Landlock.abi(), SystemFiles.USUAL, new RunLimits(20, 1 << 20, () -> 190 << 20, 16 << 20, 100)));
    }

    private Children run(Team team) {
        return launcher.open(new ChildContext(root, Map.of("PATH", "/usr/bin:/bin"), List.of(root), List.of(), team));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            for i in $(seq 40); do sleep 30 & done; wait              | more than 20 processes and threads | false
            head -c 2000000 /dev/zero; sleep 30                       | printed more than 1 MiB            | false
            perl -e '$a = q(x); $a x= 250 << 20; sleep 30'            | all runs together is 190 MiB       | false
            sleep .3; head -c 9M /dev/zero > a; cp a $TMPDIR; sleep 30 | limit of 16 MiB                   | true
            touch $(seq 101); sleep 30                                | limit of 100 files                 | true
            """)
    void aRunPastALimitIsEnded(String script, String reason, boolean filledDisk) throws IOException {
        Team team = new Team("a");
        try (Children children = run(team)) {
            assertThat(shell(children, script).output()).contains(reason);
            assertThatThrownBy(() -> shell(children, ":")).hasMessageContaining(reason);
            assertThat(team.full().get()).isEqualTo(filledDisk);
        }
    }

    @Test
    void theTeamThatHoldsTheMostMemoryLosesItsLargestRun() throws IOException {
        Team greedy = new Team("greedy");
        try (Children other = run(new Team("other"));
                Children small = run(greedy);
                Children large = run(greedy)) {
            holdInBackground(other, 80);
            holdInBackground(small, 45);

            assertThat(shell(large, HOLD.formatted(70)).output()).contains("MiB of memory");
            assertThat(List.of(other, small)).allMatch(run -> run.refusal().isEmpty());
        }
    }

    @Test
    void aProviderHoldsItsMemoryUntilItEndsOrFailsToStart() throws IOException {
        Team team = new Team("a");
        try (Children children = run(team)) {
            children.start(Path.of("/bin/true"), root, _ -> Map.of(), _ -> {});
            await().until(() -> team.memory().size() == 2);
            assertThatThrownBy(() -> children.start(root.resolve("absent"), root, _ -> Map.of(), _ -> {}))
                    .isInstanceOf(IOException.class);
        }
        assertThat(team.memory()).containsExactly("taken", "given back", "taken", "given back");
    }

    @Test
    void aCallToAFrozenProviderIsGivenUpAfterItsRunIsCancelled() {
        Cancellation cancellation = new Cancellation();
        try (Plugins plugins = new Plugins(root.resolve("schemas"), Plugins.Settings.shared());
                Children children = Launcher.sandboxed().open(Providers.context(root, Map.of()))) {
            ProviderFactory factory = plugins.factory(Providers.unpacked("external"), children, "stack", cancellation);
            Provider provider = Providers.configured(factory, "{}");
            var type = factory.schema()
                    .resourceType(Resource.Mode.DATA, "external")
                    .orElseThrow();
            Value freezing = Providers.block(
                    type.schema(), "{\"program\":[\"/bin/sh\",\"-c\",\"kill -STOP $PPID; : > frozen\"]}");
            var reply = CompletableFuture.supplyAsync(
                    () -> provider.readData(type, freezing, Value.NULL), Thread::startVirtualThread);
            await().atMost(Duration.ofMinutes(1)).until(() -> Files.exists(root.resolve("frozen")));

            cancellation.cancel("Enough.");
            assertThat(reply)
                    .succeedsWithin(Duration.ofSeconds(30))
                    .matches(givenUp -> !givenUp.diagnostics().isEmpty());
        }
    }

    @Test
    void theEndOfALongOutputBeginsWithAWholeWord() throws IOException {
        try (Children children = run(new Team("a"))) {
            assertThat(shell(children, "yes a-marker-word | head -2000")
                            .output()
                            .lines())
                    .hasSizeBetween(500, 600)
                    .containsOnly("a-marker-word");
        }
    }

    private static void holdInBackground(Children run, int mebibytes) throws IOException {
        assertThat(shell(run, "(%s &) | head -1".formatted(HOLD.formatted(mebibytes) + " 2>/dev/null"))
                        .output())
                .isEqualTo("held");
    }
}
