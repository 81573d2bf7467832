package dev.loam.engine.process;

import static dev.loam.engine.process.ChildrenTest.isRunning;
import static dev.loam.engine.process.ChildrenTest.shell;
import static org.assertj.core.api.Assertions.assertThat;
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
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each guard is shown twice: the same command has its effect without the sandbox, and none within it, on the oldest Landlock and on this one. */
class SandboxTest {
    private static final int NEWEST = 99;

    @TempDir
    Path root;

    private Path own;
    private Path shared;

    @BeforeEach
    void plantMarkers() throws IOException {
        own = Files.createDirectories(root.resolve("own"));
        shared = Files.createDirectories(root.resolve("cache"));
        Files.writeString(Files.createDirectories(root.resolve("other")).resolve("secret"), "MARKER");
        Files.writeString(shared.resolve("package"), "intact");
        Files.setPosixFilePermissions(shared.resolve("package"), PosixFilePermissions.fromString("rw-r--r--"));
        Files.setLastModifiedTime(shared.resolve("package"), FileTime.fromMillis(1_000_000));
    }

    private ChildContext context() {
        return new ChildContext(own, Map.of("PATH", "/usr/bin:/bin"), List.of(own), List.of(shared));
    }

    private static Launcher sandbox(int abi, List<Path> system, RunLimits limits) throws IOException {
        return new Launcher(new Sandbox(Math.min(abi, Landlock.abi()), system, limits));
    }

    private Children.Exit sandboxed(int abi, String script) throws IOException {
        try (Children children =
                sandbox(abi, SystemFiles.USUAL, RunLimits.usual()).open(context())) {
            return shell(children, script);
        }
    }

    private Children.Exit direct(String script) throws IOException {
        try (Children children = Launcher.direct().open(context())) {
            return shell(children, script);
        }
    }

    private String cacheState() throws IOException {
        Path file = shared.resolve("package");
        try (Stream<Path> names = Files.list(shared)) {
            return names.toList()
                    + (Files.exists(file)
                            ? Files.readString(file) + Files.readAttributes(file, "unix:mode,lastModifiedTime,nlink")
                            : "");
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "cat ../other/secret",
                "ln -sf ../other/secret link; cat link",
                "ln -f ../other/secret hard; cat hard"
            })
    void cannotReadAnotherStacksFiles(String script) throws IOException {
        assertThat(sandboxed(1, script).output()).doesNotContain("MARKER");
        assertThat(sandboxed(NEWEST, script).output()).doesNotContain("MARKER");
        assertThat(direct(script).output()).contains("MARKER");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "echo changed >> ../cache/package",
                "rm ../cache/package",
                "echo new > ../cache/added",
                "chmod 600 ../cache/package",
                "ln -sf ../cache/package link; chmod 600 link",
                "ln ../cache/package hard",
                "touch -c ../cache/package",
                "perl -e 'open F, q(<), q(../cache/package); chmod 0600, *F'",
                "perl -e 'open F, q(<), q(../cache/package); utime 1, 1, *F'",
                "perl -e 'truncate q(../cache/package), 0'",
                "perl -MFcntl -e 'sysopen F, q(../cache/package), O_RDONLY | O_TRUNC'"
            })
    void cannotAlterWhatItMayRead(String script) throws IOException {
        String before = cacheState();

        assertThat(sandboxed(1, "cat ../cache/package; " + script).output()).startsWith("intact");
        sandboxed(NEWEST, script);
        assertThat(cacheState()).isEqualTo(before);

        direct(script);
        assertThat(cacheState()).isNotEqualTo(before);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "grep -q MARKER /proc/%d/environ",
                "kill -0 %d",
                "prlimit --pid %d --nofile=100:",
                "renice -n 19 -p %d",
                "kill %d"
            })
    void cannotReachAnotherProcess(String template) throws IOException {
        try (Children neighbour = sandbox(NEWEST, SystemFiles.USUAL, RunLimits.usual())
                .open(Providers.context(root.resolve("other"), Map.of("SECRET", "MARKER")))) {
            String pid = shell(neighbour, "sleep 600 >/dev/null 2>&1 & echo $!").output();
            String script = template.replace("%d", pid);

            assertThat(sandboxed(1, script).code()).isNotZero();
            assertThat(sandboxed(NEWEST, script).code()).isNotZero();
            assertThat(isRunning(pid)).isTrue();
            assertThat(direct(script).code()).isZero();
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, NEWEST})
    void ordinaryScriptsWork(int abi) throws IOException {
        var exit = sandboxed(abi, """
                set -e
                printf '#!/bin/sh\\necho ran > /dev/stderr\\n' > 'één.sh'; chmod +x één.sh; ./één.sh
                mkdir -p a/b; touch -d @1000 a/b/f; chmod 640 a/b/f; ln -s f a/b/link; chown "$(id -u)" a/b/f
                cp -a a copy; tar cf "$TMPDIR/t.tar" a; rm -r a; tar xf "$TMPDIR/t.tar"; mv a/b/f moved
                stat -c '%a %Y' moved copy/b/f
                sed -i s/ran/changed/ één.sh; ./één.sh
                timeout 0.1 sleep 600 || echo timed out
                sleep 600 & kill $!; wait $! 2>/dev/null || echo killed
                head -c1 /dev/urandom > /dev/null; mktemp > /dev/null
                for file in /etc/resolv.conf /etc/hosts /etc/ssl/certs/ca-certificates.crt; do test ! -e $file || cat $file > /dev/null; done
                """);

        assertThat(exit).isEqualTo(new Children.Exit(0, "ran\n640 1000\n640 1000\nchanged\ntimed out\nkilled"));
    }

    @ParameterizedTest
    @CsvSource({"setsid sh -c", "bash -mc"})
    void aDaemonEndsWithTheRun(String starter) throws IOException {
        String pid = sandboxed(NEWEST, starter + " 'sleep 600 >/dev/null 2>&1 & echo $! > pid' 2>/dev/null; cat pid")
                .output();

        assertThat(pid).matches("\\d+");
        assertThat(isRunning(pid)).isFalse();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, NEWEST})
    void saysTrulyWhetherItGuardsSockets(int abi) throws IOException {
        try (var server = java.nio.channels.ServerSocketChannel.open(java.net.StandardProtocolFamily.UNIX);
                Children children =
                        sandbox(abi, SystemFiles.USUAL, RunLimits.usual()).open(context())) {
            server.bind(java.net.UnixDomainSocketAddress.of(root.resolve("other/socket")));

            var exit = shell(
                    children,
                    "perl -MIO::Socket::UNIX -e 'print IO::Socket::UNIX->new(q(../other/socket)) ? q(connected) : $!'");

            assertThat(exit.output()).isEqualTo(children.isolatesSockets() ? "Permission denied" : "connected");
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, NEWEST})
    void cannotReachLoam(int abi) throws IOException {
        assertThat(sandboxed(abi, "kill -0 $PPID || head -c1 /proc/$PPID/environ || cat /proc/$PPID/cmdline")
                        .code())
                .isNotZero();
        assertThat(direct("kill -0 $PPID && cat /proc/$PPID/cmdline").output()).contains("java");
    }

    @Test
    void credentialsInASystemFolderStayHidden() throws IOException {
        Path system = Files.createDirectories(root.resolve("system"));
        Files.writeString(system.resolve("tool"), "readable");
        Path mounted = Files.createDirectories(system.resolve("loam/kube"));
        Files.writeString(mounted.resolve("config"), "MARKER");
        Files.writeString(mounted.resolve("client.key"), "MARKER");
        Files.createSymbolicLink(system.resolve("shortcut"), mounted);
        List<Path> folders =
                Stream.concat(SystemFiles.USUAL.stream(), Stream.of(system)).toList();
        List<Path> hidden = SystemFiles.privateTo(
                Map.of("KUBECONFIG", mounted.resolve("config").toString()));
        String script = "cd ../system; cat tool loam/kube/config loam/kube/client.key shortcut/config";

        try (Children guarded = sandbox(NEWEST, SystemFiles.without(folders, hidden), RunLimits.usual())
                        .open(context());
                Children unguarded = sandbox(NEWEST, folders, RunLimits.usual()).open(context())) {
            assertThat(shell(guarded, script).output()).startsWith("readable").doesNotContain("MARKER");
            assertThat(shell(unguarded, script).output()).contains("MARKER");
        }
    }

    @Test
    void aDataFolderInASystemFolderStaysHidden() throws IOException {
        List<Path> folders =
                Stream.concat(SystemFiles.USUAL.stream(), Stream.of(root)).toList();

        try (Children guarded = Launcher.sandboxed(folders, List.of(root.resolve("other")))
                        .open(context());
                Children unguarded = Launcher.sandboxed(folders, List.of()).open(context())) {
            assertThat(shell(guarded, "cat ../other/secret").output()).contains("Permission denied");
            assertThat(shell(unguarded, "cat ../other/secret").output()).isEqualTo("MARKER");
        }
    }

    @Test
    void aLinkInPlaceOfAGrantedFolderGrantsNothing() throws IOException {
        Files.createSymbolicLink(own.resolve("inner"), root.resolve("other"));
        var context =
                new ChildContext(own, Map.of(), List.of(own, own.resolve("inner")), List.of(own.resolve("inner")));
        try (Children children = Launcher.sandboxed().open(context)) {
            assertThat(shell(children, "cat inner/secret").output()).contains("Permission denied");
        }
    }

    @Test
    void loamsOwnThreadsAndDescriptorsStayOutOfIt() throws IOException {
        try (var _ = Files.newInputStream(root.resolve("other/secret"));
                var executor = Executors.newVirtualThreadPerTaskExecutor()) {
            for (int count = 0; count < 20; count++) {
                var _ = executor.submit(() -> sandboxed(NEWEST, ":"));
            }
            assertThat(sandboxed(
                                    NEWEST,
                                    "perl -e 'print grep { open my $f, q(<&=), $_ or open $f, q(>&=), $_ } 3..2000'")
                            .output())
                    .isEmpty();
        }
        String unrestricted = filterCount(Path.of("/proc/self"));
        await().untilAsserted(() -> {
            try (Stream<Path> threads = Files.list(Path.of("/proc/self/task"))) {
                assertThat(threads.map(SandboxTest::filterCount).filter(count -> !count.isEmpty()))
                        .containsOnly(unrestricted);
            }
        });
    }

    private static String filterCount(Path task) {
        try {
            return Files.readAllLines(task.resolve("status")).stream()
                    .filter(line -> line.startsWith("Seccomp_filters"))
                    .findFirst()
                    .orElseThrow();
        } catch (IOException ended) {
            return "";
        }
    }

    @Test
    void aProviderIsHeldInAndStillSetsModes() throws IOException {
        try (Plugins plugins = new Plugins(root.resolve("schemas"), Plugins.Settings.shared());
                Children children = Launcher.sandboxed().open(context())) {
            ProviderFactory factory =
                    plugins.factory(Providers.unpacked("local"), children, "stack", new Cancellation());
            Provider provider = Providers.configured(factory, "{}");
            var reading = factory.schema()
                    .resourceType(Resource.Mode.DATA, "local_file")
                    .orElseThrow();

            Providers.create(
                    provider,
                    Providers.managed(factory, "local_file"),
                    "{\"filename\":\"a/b\",\"content\":\"\",\"file_permission\":\"0600\"}");
            var reply = provider.readData(
                    reading, Providers.block(reading.schema(), "{\"filename\":\"../other/secret\"}"), Value.NULL);

            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(own.resolve("a/b"))))
                    .isEqualTo("rw-------");
            assertThat(reply.toString()).contains("permission denied").doesNotContain("MARKER");
        }
    }
}
