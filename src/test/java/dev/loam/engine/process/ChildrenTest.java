package dev.loam.engine.process;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.loam.engine.diagnostic.Cancellation;
import dev.loam.testing.Providers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ChildrenTest {
    @TempDir
    Path folder;

    private static Children open(String kind, Path folder) {
        return (kind.equals("direct") ? Launcher.direct() : Launcher.sandboxed())
                .open(Providers.context(folder, Map.of("GIVEN", "één")));
    }

    static Children.Exit shell(Children children, String script) throws IOException {
        return children.run(List.of("sh", "-c", script), Optional.empty(), Map.of(), _ -> {}, new Cancellation());
    }

    /** The kernel shows a killed process for a moment after it has let go of everything, so one counts only if it stays. */
    static boolean isRunning(String pid) {
        for (int look = 0; look < 100 && isListed(pid); look++) {
            java.util.concurrent.locks.LockSupport.parkNanos(
                    Duration.ofMillis(20).toNanos());
        }
        return isListed(pid);
    }

    /** A zombie has ended, whether or not this machine's first process reaps it. */
    private static boolean isListed(String pid) {
        try {
            return !Files.readString(Path.of("/proc", pid.strip(), "stat")).contains(") Z ");
        } catch (IOException gone) {
            return false;
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"direct", "sandboxed"})
    void aCommandGetsTheRunsEnvironmentAndNothingElse(String kind) throws IOException {
        Files.createDirectory(folder.resolve("inner"));
        List<String> lines = new ArrayList<>();
        try (Children children = open(kind, folder)) {
            children.run(List.of("env"), Optional.empty(), Map.of("a.b", "c"), lines::add, new Cancellation());
            var exit = children.run(
                    List.of("sh", "-c", "cat; pwd >&2; printf unfinished; exit 7"),
                    Optional.of("inner"),
                    Map.of(),
                    _ -> {},
                    new Cancellation());

            assertThat(lines)
                    .filteredOn(line -> !line.startsWith("TMPDIR="))
                    .containsExactlyInAnyOrder("GIVEN=één", "PATH=/usr/bin:/bin", "a.b=c");
            assertThat(exit).isEqualTo(new Children.Exit(7, folder.toRealPath().resolve("inner") + "\nunfinished"));
            assertThatThrownBy(() ->
                            children.run(List.of("absent"), Optional.empty(), Map.of(), _ -> {}, new Cancellation()))
                    .hasMessageContaining("executable file not found");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"direct", "sandboxed"})
    void backgroundProcessesAndTemporaryFilesLastUntilTheRunEnds(String kind) throws IOException {
        Children children = open(kind, folder);
        String[] printed = shell(children, """
                        mkdir -p $TMPDIR/a/b; chmod 0 $TMPDIR/a; echo $TMPDIR
                        sleep 600 >/dev/null 2>&1 & echo $!
                        timeout 600 sleep 600 >/dev/null 2>&1 & echo $!; sleep 0.2
                        """).output().split("\n");
        List<String> pids = List.of(printed[1], printed[2]);
        assertThat(pids).allMatch(ChildrenTest::isRunning);

        children.close();

        await().until(() -> pids.stream().noneMatch(ChildrenTest::isRunning));
        assertThat(Path.of(printed[0])).doesNotExist();
        assertThatThrownBy(() -> shell(children, ":")).hasMessage("The run has ended.");
    }

    @ParameterizedTest
    @ValueSource(strings = {"direct", "sandboxed"})
    void cancellationEndsACommand(String kind) throws IOException {
        Cancellation cancellation = new Cancellation();
        try (Children children = open(kind, folder)) {
            var exit = children.run(
                    List.of("sh", "-c", "sleep 600 & echo $!; wait"),
                    Optional.empty(),
                    Map.of(),
                    _ -> cancellation.cancel("Enough."),
                    cancellation);

            assertThat(exit.code()).isEqualTo(137);
            await().until(() -> !isRunning(exit.output()));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"direct", "sandboxed"})
    void nothingOutlivesLoamWhenItIsKilled(String kind) throws IOException {
        Process loam = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin/java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Host.class.getName(),
                        kind,
                        folder.toString())
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        String[] printed;
        try {
            printed = loam.inputReader().readLine().split(" ");
            assertThat(isRunning(printed[0]) && isRunning(printed[1])).isTrue();
        } finally {
            loam.destroyForcibly();
        }

        await().until(() -> !isRunning(printed[0]) && !isRunning(printed[1]) && !Files.exists(Path.of(printed[2])));
    }

    static final class Host {
        private Host() {}

        public static void main(String[] arguments) throws IOException {
            open(arguments[0], Path.of(arguments[1]))
                    .run(
                            List.of("sh", "-c", "sleep 600 & echo $$ $! $TMPDIR; wait"),
                            Optional.empty(),
                            Map.of(),
                            System.out::println,
                            new Cancellation());
        }
    }
}
