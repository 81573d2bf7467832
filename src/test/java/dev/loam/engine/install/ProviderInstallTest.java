package dev.loam.engine.install;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loam.engine.address.ProviderSource;
import dev.loam.engine.diagnostic.Cancellation;
import dev.loam.engine.diagnostic.DiagnosticException;
import dev.loam.engine.files.Folder;
import dev.loam.engine.provider.ProviderPackage;
import dev.loam.testing.Archives;
import dev.loam.testing.Command;
import dev.loam.testing.SigningKey;
import dev.loam.testing.TestRegistry;
import dev.loam.testing.Tofu;
import dev.loam.testing.Tools;
import dev.loam.testing.WebServer;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ProviderInstallTest {
    private final TestRegistry registry = new TestRegistry();
    private final String source = registry.host() + "/acme/toy";
    private InstallFixture fixture;

    @BeforeEach
    void start(@TempDir Path directory) throws IOException {
        fixture = new InstallFixture(directory);
    }

    @AfterEach
    void stop() {
        registry.close();
    }

    private static byte[] toy(String text) {
        return Archives.zip(Map.of("terraform-provider-toy_v1", "#!" + text, "LICENSE", "None", "docs/a.md", "A"));
    }

    @Test
    void tofuInstallsTheSamePackagesFromTheRegistryAndTheMirror() throws IOException {
        byte[] real = Archives.provider("null");
        registry.provider("null", "3.3.0", real);
        registry.mirror("registry.opentofu.org/acme/toy", "1.0.0", toy("mirrored"));
        Files.writeString(fixture.work.resolve("main.tf"), """
                terraform {
                  required_providers {
                    null = { source = "%s/acme/null" }
                    toy  = { source = "acme/toy" }
                  }
                }
                """.formatted(registry.host()));
        Map<String, String> environment = new HashMap<>(fixture.environment);
        environment.put(
                "TF_CLI_CONFIG_FILE",
                Files.writeString(fixture.top.resolve("tofurc"), """
                provider_installation {
                  direct { include = ["%s/*/*"] }
                  network_mirror {
                    url     = "%s"
                    include = ["acme/toy"]
                  }
                }
                """.formatted(registry.host(), registry.mirrorUrl()))
                        .toString());
        assertThat(Tofu.run(fixture.work, environment, "init", "-no-color")
                        .succeeded()
                        .out())
                .contains("(signed, key ID");

        ProviderPackage signed = fixture.provider(registry.host() + "/acme/null");
        fixture.mirror = Optional.of(registry.mirrorUrl());
        ProviderPackage mirrored = fixture.provider("acme/toy");

        assertThat(fixture.work.resolve(".terraform.lock.hcl")).content().contains(signed.digest(), mirrored.digest());
        assertThat(Command.run(fixture.work, Map.of(), signed.executable().toString())
                        .err())
                .contains("This binary is a plugin");

        fixture.confined = false;
        fixture.mirror = Optional.empty();
        assertThat(fixture.provider(registry.host() + "/acme/null").directory())
                .startsWith(fixture.work.resolve(".terraform/providers"));
    }

    @Test
    void aVersionStaysUntilItIsExcludedOrAnUpgradeIsAskedFor() {
        registry.provider("toy", "1.0.0", toy("1"));
        assertThat(fixture.provider(source, "~> 1.0").version()).isEqualTo("1.0.0");
        for (String version : List.of("1.10.0", "1.2.0", "1.11.0-beta1", "2.0.0")) {
            registry.provider("toy", version, toy(version));
        }
        assertThat(fixture.provider(source, "~> 1.0").version()).isEqualTo("1.0.0");
        assertThat(fixture.provider(source, "~> 1.1", "< 1.5").version()).isEqualTo("1.2.0");
        fixture.pins.clear();
        assertThat(fixture.provider(source, "~> 1.0").version()).isEqualTo("1.10.0");
    }

    @Test
    void aWarmRunNeedsNoRegistry() {
        registry.provider("toy", "1.0.0", toy("1"));
        ProviderPackage cold = fixture.provider(source);
        registry.close();
        assertThat(fixture.provider(source)).isEqualTo(cold);
        fixture.pins.clear();
        assertThatThrownBy(() -> fixture.provider(source))
                .isInstanceOf(InstallException.class)
                .hasMessageContaining("Cannot get https://" + registry.host());
    }

    @Test
    void runsThatStartTogetherDownloadOnce() throws Exception {
        String zip = registry.provider("toy", "1.0.0", toy("1"));
        Installer installer = fixture.installer();
        Callable<ProviderPackage> run = () -> installer
                .open(new Installer.Request(Folder.unconfined(fixture.work), Map.of(), Map.of(), new Cancellation()))
                .provider(ProviderSource.parse(source).orElseThrow(), List.of());
        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            for (Future<ProviderPackage> each : threads.invokeAll(Collections.nCopies(8, run))) {
                assertThat(each.get().executable()).hasContent("#!1");
            }
        }
        assertThat(registry.server().count(zip)).isOne();
    }

    @Test
    void refusesATamperedPackageAndKeepsNothingOfIt() {
        byte[] genuine = toy("1");
        String zip = registry.provider("toy", "1.0.0", genuine);
        registry.server().serve(zip, toy("tampered"));
        assertThatThrownBy(() -> fixture.provider(source)).hasMessageContaining("not the one that its publisher lists");
        registry.server().serve(zip, genuine);
        assertThat(fixture.provider(source).executable()).hasContent("#!1");
    }

    @Test
    void refusesASignatureByAnotherKeyOrOverOtherText() {
        registry.provider("toy", "1.0.0", toy("1"), new SigningKey());
        assertThatThrownBy(() -> fixture.provider(source)).hasMessageContaining("signature");

        byte[] second = toy("2");
        String zip = registry.provider("toy", "2.0.0", second);
        String line = Archives.digest("SHA-256", second) + "  " + Path.of(zip).getFileName() + "\n";
        registry.server().serve(zip + ".sums", (line + "\n").getBytes(StandardCharsets.UTF_8));
        assertThatThrownBy(() -> fixture.provider(source)).hasMessageContaining("signature");

        registry.server().serve(zip + ".sums", line.replace("toy", "other").getBytes(StandardCharsets.UTF_8));
        assertThatThrownBy(() -> fixture.provider(source)).hasMessageContaining("not in its publisher's list");
        assertThat(registry.server().count(".zip")).isZero();
    }

    @Test
    void refusesATamperedPackageInAMirror() {
        registry.server().serve(registry.mirror("registry.opentofu.org/acme/toy", "1.0.0", toy("1")), toy("tampered"));
        fixture.mirror = Optional.of(registry.mirrorUrl());
        assertThatThrownBy(() -> fixture.provider("acme/toy")).hasMessageContaining("none of the hashes");
    }

    @Test
    void aPrivatePackageIsCachedPerToken() {
        String zip = registry.provider("toy", "1.0.0", toy("1"));
        registry.requireToken("marker");
        fixture.tokens = Map.of(registry.host(), "marker\n");
        fixture.provider(source);
        assertThat(registry.server().requests()).contains(new WebServer.Request(zip, ""));

        fixture.tokens = Map.of();

        assertThatThrownBy(() -> fixture.provider(source)).hasMessageContaining("status 401");
    }

    @Test
    void obeysTheLockFile() throws IOException {
        byte[] first = toy("1");
        registry.provider("toy", "1.0.0", first);
        registry.provider("toy", "2.0.0", toy("2"));
        fixture.provider(source);

        lock(source, "zh:" + Archives.digest("SHA-256", first));
        assertThat(fixture.provider(source).version()).isEqualTo("1.0.0");
        assertThatThrownBy(() -> fixture.provider(source, ">= 2"))
                .isExactlyInstanceOf(DiagnosticException.class)
                .hasMessageContaining(".terraform.lock.hcl:1")
                .hasMessageContaining("tofu init -upgrade");

        lock(source, "h1:AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA=");
        assertThatThrownBy(() -> fixture.provider(source))
                .isExactlyInstanceOf(DiagnosticException.class)
                .hasMessageContaining("tofu providers lock");
    }

    @Test
    void terraformsLockFileGivesTheVersionAlone() throws IOException {
        registry.mirror("registry.opentofu.org/hashicorp/toy", "1.0.0", toy("1"));
        registry.mirror("registry.opentofu.org/hashicorp/toy", "2.0.0", toy("2"));
        fixture.mirror = Optional.of(registry.mirrorUrl());
        lock("registry.terraform.io/hashicorp/toy", "zh:00");
        assertThat(fixture.provider("toy").version()).isEqualTo("1.0.0");
    }

    @Test
    void readsPackedUnpackedAndLinkedFoldersAlike() throws IOException {
        Path held = Files.createDirectories(fixture.top.resolve("mirror/registry.opentofu.org/Acme/toy"));
        fixture.mirror = Optional.of(fixture.top.resolve("mirror").toString());
        Files.write(held.resolve("terraform-provider-toy_1.0.0_" + Platform.CURRENT + ".zip"), toy("1"));
        ProviderPackage packed = fixture.provider("acme/toy");

        Path copy = Files.createDirectories(fixture.top.resolve("elsewhere"));
        Files.createSymbolicLink(copy.resolve("terraform-provider-toy_v1"), packed.executable());
        Files.createSymbolicLink(copy.resolve("docs"), packed.directory().resolve("docs"));
        Files.writeString(copy.resolve("LICENSE"), "None");
        Files.createSymbolicLink(
                Files.createDirectory(held.resolve("2.0.0")).resolve(Platform.CURRENT.toString()), copy);
        assertThat(fixture.provider("acme/toy", "2").digest()).isEqualTo(packed.digest());

        Files.writeString(copy.resolve("LICENSE"), "Some");
        assertThat(fixture.provider("acme/toy", "2").digest()).isNotEqualTo(packed.digest());
    }

    @Test
    void namesTheCureForWhatAMirrorLacks() {
        fixture.mirror = Optional.of(Tools.MIRROR.toString());
        assertThatThrownBy(() -> fixture.provider("nul"))
                .isInstanceOf(InstallException.class)
                .hasMessageContainingAll(
                        "registry.opentofu.org/hashicorp/nul is not in", "required_providers", "tofu providers mirror");
        assertThatThrownBy(() -> fixture.provider("null", "< 1")).hasMessageContainingAll("\"< 1\"", "3.3.0");
    }

    @Test
    void aPackageStaysInsideItsFolderAndItsLimit() {
        registry.provider("toy", "1.0.0", Archives.zip(Map.of("../../outside", "marker")));
        assertThatThrownBy(() -> fixture.provider(source)).hasMessageContaining("leads out");
        registry.provider("toy", "2.0.0", toy("x".repeat(100_000)));
        fixture.limits = new Limits(1 << 20, 100, 10_000, 1 << 30);
        assertThatThrownBy(() -> fixture.provider(source)).hasMessageContaining("limit of 10000 bytes");
    }

    private void lock(String provider, String hash) throws IOException {
        Files.writeString(fixture.work.resolve(".terraform.lock.hcl"), """
                provider "%s" {
                  version = "1.0.0"
                  hashes  = ["%s"]
                }
                """.formatted(provider, hash));
    }
}
