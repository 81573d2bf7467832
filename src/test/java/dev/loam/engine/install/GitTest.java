package dev.loam.engine.install;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loam.engine.diagnostic.Cancellation;
import dev.loam.engine.diagnostic.DiagnosticException;
import dev.loam.testing.GitServer;
import dev.loam.testing.GitSshServer;
import dev.loam.testing.TestAuthority;
import dev.loam.testing.WebServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GitTest {
    private static final GitReference MAIN = new GitReference.Branch("main");

    private InstallFixture fixture;
    private GitServer git;
    private String url;
    private String first;

    @BeforeEach
    void start(@TempDir Path directory) throws IOException {
        fixture = new InstallFixture(directory);
        git = new GitServer(directory.resolve("git"), WebServer.https());
        url = git.url("repo");
        first = git.commit("repo", Map.of("main.tf", "1"));
    }

    @AfterEach
    void stop() {
        git.close();
    }

    private String text(String address, GitReference reference) {
        return fixture.git(address, reference).tree().text("main.tf").orElseThrow();
    }

    @Test
    void takesABranchATagOrACommit() {
        git.git("repo", "tag", "-a", "-m", "One", "v1");
        String second = git.commit("repo", Map.of("main.tf", "2"));
        git.git("repo", "tag", "light");
        String third = git.commit("repo", Map.of("main.tf", "3"));

        assertThat(fixture.git(url, new GitReference.DefaultBranch()).revision())
                .isEqualTo("main@sha1:" + third);
        assertThat(fixture.git(url, new GitReference.Tag("v1")).revision()).isEqualTo("v1@sha1:" + first);
        assertThat(text(url, new GitReference.Commit(second))).isEqualTo("2");
        assertThat(text(url, new GitReference.Tag("light"))).isEqualTo("2");
        assertThatThrownBy(() -> text(url, new GitReference.Branch("v1")))
                .isInstanceOf(InstallException.class)
                .hasMessageContaining("has no branch v1");
        assertThatThrownBy(() -> text(url, new GitReference.Commit("1".repeat(40))))
                .hasMessageContaining("has no commit");
        assertThatThrownBy(() -> text(git.url("none"), MAIN)).hasMessageContaining("status 404");
    }

    @Test
    void findsACommitOnAServerThatGivesOutOnlyTips() {
        git.commit("repo", Map.of("main.tf", "2"));
        git.useOldProtocol();
        assertThat(text(url, new GitReference.Commit(first))).isEqualTo("1");
        assertThat(text(url, MAIN)).isEqualTo("2");
    }

    @Test
    void fetchesOnlyWhenTheRemoteMoved() {
        text(url, MAIN);
        text(url, MAIN);
        assertThat(git.packs()).isOne();
        git.commit("repo", Map.of("main.tf", "2"));
        assertThat(text(url, MAIN)).isEqualTo("2");
        assertThat(git.packs()).isEqualTo(2);
        git.close();
        assertThat(text(url, new GitReference.Commit(first))).isEqualTo("1");
    }

    @Test
    void aPrivateRepositoryIsCachedPerCredential() {
        git.requirePassword("deploy", "marker");
        fixture.environment.remove("SSL_CERT_FILE");
        fixture.tokens = Credentials.withGit(
                Map.of(),
                url,
                Map.of("username", "deploy", "password", "marker\n", "ca.crt", TestAuthority.INSTANCE.pem()));
        assertThat(text(url, MAIN)).isEqualTo("1");

        fixture.tokens = Credentials.withGit(Map.of(), url, Map.of("ca.crt", TestAuthority.INSTANCE.pem()));
        assertThatThrownBy(() -> text(url, new GitReference.Commit(first))).hasMessageContaining("status 401");
        fixture.tokens = Map.of();
        assertThatThrownBy(() -> text(url, MAIN)).hasMessageContaining("No trusted TLS connection");
    }

    @Test
    void modulesOnTheSameServerUseTheStacksCredentialAndOthersNeverSeeIt() {
        git.commit("modules", Map.of("main.tf", "module"));
        git.requireAuthorization("Bearer marker");
        fixture.tokens = Credentials.withGit(Map.of(), url, Map.of("bearerToken", "marker"));
        assertThat(fixture.module("git::" + git.url("modules")).resolve("main.tf"))
                .hasContent("module");

        try (GitServer other = new GitServer(fixture.top.resolve("git"), WebServer.https())) {
            git.server().redirect("/moved/info/refs", other.url("repo") + "/info/refs?service=git-upload-pack");
            assertThat(text(git.url("moved"), MAIN)).isEqualTo("1");
            fixture.module("git::" + other.url("modules"));
            assertThat(other.server().requests())
                    .extracting(WebServer.Request::authorization)
                    .containsOnly("");
        }
    }

    @Test
    void aHostsTokenOpensItsRepositories() {
        git.requirePassword("x-access-token", "marker");
        fixture.tokens = Map.of(git.server().host(), "marker");
        assertThat(text(url, MAIN)).isEqualTo("1");
        fixture.tokens = Map.of();
        assertThatThrownBy(() -> text(url, new GitReference.Commit(first))).hasMessageContaining("status 401");
    }

    @Test
    @org.junit.jupiter.api.Timeout(30)
    void aSilentSshServerDoesNotOutlastACancellation() throws IOException {
        try (GitSshServer ssh = new GitSshServer(git);
                ServerSocket silent = new ServerSocket(0, 1, InetAddress.ofLiteral("127.0.0.1"))) {
            String address = "ssh://git@127.0.0.1:" + silent.getLocalPort() + "/repo";
            useSecret(
                    address,
                    Map.of(
                            "identity",
                            ssh.identity(),
                            "known_hosts",
                            ssh.knownHosts().replaceFirst(":\\d+", ":" + silent.getLocalPort())));
            Thread.startVirtualThread(new FutureTask<>(() -> {
                try (Socket client = silent.accept()) {
                    fixture.cancellation.cancel("Stop.");
                    return client.getInputStream().readAllBytes();
                }
            }));
            assertThatThrownBy(() -> text(address, MAIN)).isInstanceOf(Cancellation.CancelledException.class);
        }
    }

    @Test
    void aPasswordInTheAddressWorksAndIsNeverShown() {
        git.requirePassword("deploy", "mark@er");
        assertThat(text(url.replace("//", "//deploy:mark%40er@"), MAIN)).isEqualTo("1");
        assertThatThrownBy(() -> text(url.replace("//", "//deploy:marker@"), MAIN))
                .hasMessageContaining("status 401")
                .hasMessageNotContaining("marker");
    }

    @Test
    void onlyTheLocalCommandUsesItsOwnNetrcAndGitConfiguration() throws IOException {
        git.requirePassword("me", "marker");
        Files.writeString(fixture.top.resolve("home/.netrc"), "machine 127.0.0.1 login me password marker\n");
        Files.writeString(
                fixture.top.resolve("home/.gitconfig"),
                "[url \"%s\"]\n  insteadOf = %s\n".formatted(url, git.url("alias")));
        assertThatThrownBy(() -> text(url, MAIN)).hasMessageContaining("status 401");
        fixture.confined = false;
        assertThat(text(git.url("alias"), MAIN)).isEqualTo("1");
        assertThat(text("file://" + fixture.top.resolve("git/repo"), MAIN)).isEqualTo("1");
    }

    @Test
    void aModuleGetsItsSubmodules() {
        git.commit("outer", Map.of(".gitmodules", "[submodule \"lib\"]\n path = vendor/lib\n url = ../repo\n"));
        git.git("outer", "update-index", "--add", "--cacheinfo", "160000," + first + ",vendor/lib");
        git.git("outer", "commit", "-m", "Add");
        assertThat(fixture.module("git::" + git.url("outer")).resolve("vendor/lib/main.tf"))
                .hasContent("1");
    }

    @Test
    void refusesLinksThatLeadOutAndRepositoriesPastTheLimit() {
        git.commit("linked", Map.of("main.tf", "-> ../marker"));
        assertThatThrownBy(() -> text(git.url("linked"), MAIN)).hasMessageContaining("leads out");

        fixture.limits = new Limits(10_000, 100, 0, 1 << 30);
        git.commit("compressible", Map.of("main.tf", "x".repeat(20_000)));
        git.commit(
                "random",
                Map.of(
                        "main.tf",
                        new java.util.Random(1)
                                .longs(2000)
                                .mapToObj(Long::toHexString)
                                .collect(Collectors.joining())));
        for (String repository : List.of("compressible", "random")) {
            assertThatThrownBy(() -> text(git.url(repository), MAIN))
                    .isExactlyInstanceOf(DiagnosticException.class)
                    .hasMessageContaining("Source too large");
        }
    }

    @Test
    void sshChecksBothKeys() throws IOException {
        try (GitSshServer ssh = new GitSshServer(git)) {
            String address = ssh.url("repo");
            useSecret(
                    address,
                    Map.of("identity", ssh.identity(), "known_hosts", "# comment\nnonsense\n" + ssh.knownHosts()));
            assertThat(text(address, MAIN)).isEqualTo("1");
            useSecret(
                    address,
                    Map.of(
                            "identity",
                            "\ufeff" + ssh.identity().strip().replace("\n", "\r\n"),
                            "known_hosts",
                            "\ufeff" + ssh.knownHosts().replace("\n", "\r\n")));
            assertThat(text(address, MAIN)).as("as Windows saves them").isEqualTo("1");
            git.commit("repo", Map.of("main.tf", "2"));
            useSecret(
                    address,
                    Map.of("identity", ssh.identity("phrase"), "password", "phrase", "known_hosts", ssh.knownHosts()));
            assertThat(text(address, new GitReference.Commit(first))).isEqualTo("1");

            useSecret(
                    address, Map.of("identity", ssh.identity(), "known_hosts", ssh.knownHosts(GitSshServer.newKey())));
            assertThatThrownBy(() -> text(address, MAIN)).hasMessageContaining("host key is not in known_hosts");
            useSecret(
                    address,
                    Map.of(
                            "identity",
                            ssh.identity(),
                            "known_hosts",
                            ssh.knownHosts() + "@revoked " + ssh.knownHosts()));
            assertThatThrownBy(() -> text(address, MAIN)).hasMessageContaining("ssh-keyscan");
            useSecret(
                    address,
                    Map.of(
                            "identity",
                            GitSshServer.privateKey(GitSshServer.newKey(), ""),
                            "known_hosts",
                            ssh.knownHosts()));
            assertThatThrownBy(() -> text(address, MAIN)).hasMessageContaining("did not accept the SSH key");
            useSecret(address, Map.of("identity", "marker", "known_hosts", ssh.knownHosts()));
            assertThatThrownBy(() -> text(address, MAIN))
                    .hasMessageContaining("not a private SSH key")
                    .hasMessageNotContaining("marker");
        }
    }

    @Test
    void onlyTheLocalCommandUsesItsOwnSshKeys() throws IOException {
        try (GitSshServer ssh = new GitSshServer(git)) {
            Path own = Files.createDirectory(fixture.top.resolve("home/.ssh"));
            Files.writeString(own.resolve("id_ed25519"), ssh.identity());
            Files.writeString(own.resolve("known_hosts"), ssh.knownHosts());
            assertThatThrownBy(() -> text(ssh.url("repo"), MAIN)).hasMessageContaining("identity is missing");
            fixture.confined = false;
            assertThat(text(ssh.url("repo"), MAIN)).isEqualTo("1");
        }
    }

    private void useSecret(String address, Map<String, String> secret) {
        fixture.tokens = Credentials.withGit(Map.of(), address, secret);
    }
}
