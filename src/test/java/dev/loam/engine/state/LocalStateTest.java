package dev.loam.engine.state;

import static dev.loam.engine.state.States.decode;
import static dev.loam.engine.state.States.names;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.loam.engine.diagnostic.Diagnostics;
import dev.loam.testing.Command;
import dev.loam.testing.Tofu;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LocalStateTest {
    @TempDir
    Path folder;

    @Test
    void keepsABackupAndThePermissionsAndFollowsALink() throws IOException {
        Path real = folder.resolve("real.tfstate");
        Path link = Files.createSymbolicLink(folder.resolve("terraform.tfstate"), real);
        apply(link, "a");
        String first = Files.readString(real);
        Files.setPosixFilePermissions(real, PosixFilePermissions.fromString("rw-------"));
        apply(link, "b", "c");

        assertThat(link).isSymbolicLink();
        assertThat(names(decode(Files.readString(real)))).containsExactly("a", "b", "c");
        assertThat(folder.resolve("terraform.tfstate.backup")).hasContent(first);
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(real)))
                .isEqualTo("rw-------");
        assertThat(folder.toFile().list())
                .containsOnly("real.tfstate", "terraform.tfstate", "terraform.tfstate.backup");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void isTofusAgainAfterALongApply(boolean finishes) throws IOException {
        try (LocalState state = LocalState.lock(file(), "apply")) {
            StateRecorder recorder = state.recorder(Snapshot.NONE);
            recorder.record(States.entangled(), Optional.empty());
            States.create(recorder, "a");
            assertThat(Files.size(file())).isLessThan(2 << 20);
            if (finishes) {
                recorder.finish(Map.of());
            }
        }
        if (!finishes) {
            try (LocalState state = LocalState.lock(file(), "plan")) {
                state.read(new Diagnostics());
            }
        }

        assertThat(Tofu.run(folder, "state", "list").succeeded().out().lines())
                .hasSize(41)
                .contains("terraform_data.a");
    }

    @Test
    void leavesNothingBehindARead() {
        try (LocalState state = LocalState.lock(file(), "plan")) {
            assertThat(state.read(new Diagnostics())).isEqualTo(Snapshot.NONE);
            assertThatThrownBy(() -> LocalState.lock(file(), "plan")).hasMessageContaining("for plan");
        }
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void leavesAHardLinkedCopyAlone() throws IOException {
        apply(file(), "a");
        Path copy = Files.createLink(folder.resolve("copy"), file());
        apply(file(), "b");
        assertThat(names(decode(Files.readString(copy)))).containsExactly("a");
    }

    @Test
    void shutsTofuOutAcrossWritesAndNeverLetsItGoOnFromAReplacedFile() throws IOException {
        Files.writeString(folder.resolve("main.tf"), "resource \"terraform_data\" \"a\" {}");
        Path log = folder.resolve("tofu.log");
        CompletableFuture<Command> waiting;
        try (LocalState state = LocalState.lock(file(), "apply")) {
            StateRecorder recorder = state.recorder(state.read(new Diagnostics()));
            States.create(recorder, "b");
            assertThat(Tofu.run(folder, "plan", "-no-color").err())
                    .contains("Error acquiring the state lock", LockInfo.thisUser());

            waiting = CompletableFuture.supplyAsync(() -> Tofu.run(
                    folder,
                    Map.of("TF_LOG", "trace", "TF_LOG_PATH", log.toString()),
                    "apply",
                    "-auto-approve",
                    "-lock-timeout=2m"));
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> Files.exists(log) && Files.readString(log).contains("Filesystem: locking"));
            States.create(recorder, "a");
        }
        assertThat(waiting.join().exitCode()).isOne();
        assertThat(names(decode(Files.readString(file())))).containsExactly("a", "b");
    }

    @Test
    void respectsTofusLock() throws IOException {
        Files.writeString(folder.resolve("main.tf"), """
                resource "terraform_data" "a" {
                  provisioner "local-exec" { command = "touch started; until [ -e go ]; do sleep 0.1; done" }
                }
                """);
        CompletableFuture<Command> tofu =
                CompletableFuture.supplyAsync(() -> Tofu.run(folder, "apply", "-auto-approve"));
        try {
            await().atMost(Duration.ofMinutes(1)).until(() -> Files.exists(folder.resolve("started")));
            assertThatThrownBy(() -> LocalState.lock(file(), "plan"))
                    .hasMessageContaining("is locked by")
                    .hasMessageContaining("for apply");
        } finally {
            Files.createFile(folder.resolve("go"));
            tofu.join().succeeded();
        }
        apply(file(), "b");
        assertThat(names(decode(Files.readString(file())))).containsExactly("a", "b");
    }

    @Test
    void savesElsewhereWhatItCannotWrite() throws IOException {
        Files.createDirectories(folder.resolve(".terraform.tfstate.tmp/in-the-way"));
        String message = org.assertj.core.api.Assertions.catchThrowable(() -> apply(file(), "a"))
                .getMessage();

        Path saved = Path.of(message.replaceFirst(".* is saved in (\\S+): .*", "$1"));
        assertThat(names(decode(Files.readString(saved)))).containsExactly("a");
        Files.delete(saved);
    }

    private Path file() {
        return folder.resolve("terraform.tfstate");
    }

    private static void apply(Path file, String... names) {
        try (LocalState state = LocalState.lock(file, "apply")) {
            StateRecorder recorder = state.recorder(state.read(new Diagnostics()));
            Stream.of(names).forEach(name -> States.create(recorder, name));
            recorder.finish(Map.of());
        }
    }
}
