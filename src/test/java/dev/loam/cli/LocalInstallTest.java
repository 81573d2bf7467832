package dev.loam.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.testing.Archives;
import dev.loam.testing.Command;
import dev.loam.testing.Ports;
import dev.loam.testing.TestAuthority;
import dev.loam.testing.TestRegistry;
import dev.loam.testing.Tofu;
import dev.loam.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalInstallTest {
    @TempDir
    Path folder;

    private final Map<String, String> environment = new HashMap<>(TestAuthority.INSTANCE.environment());

    private Command loam(String... arguments) {
        return Command.run(folder, environment, Tools.loam(), arguments);
    }

    @Test
    void installsFromAPrivateRegistryAndKeepsItsVersionsUntilAnUpgrade(@TempDir Path home) throws IOException {
        try (TestRegistry registry = new TestRegistry()) {
            registry.provider("null", "3.3.0", Archives.provider("null"));
            String module = registry.module("net", "1.0.0", Map.of("main.tf", "output \"word\" { value = \"first\" }"));
            registry.requireToken("marker");
            Files.writeString(folder.resolve("main.tf"), """
                    terraform {
                      required_providers {
                        null = { source = "%s/acme/null" }
                      }
                    }
                    module "net" { source = "%s" }
                    resource "null_resource" "a" { triggers = { word = module.net.word } }
                    """.formatted(registry.host(), module));
            environment.putAll(Map.of(
                    "HOME",
                    home.toString(),
                    "LOAM_DATA_DIR",
                    home.resolve("data").toString(),
                    "LOAM_PROVIDER_MIRROR",
                    "",
                    // Refuses whatever would leave loopback.
                    "HTTPS_PROXY",
                    "127.0.0.1:" + Ports.free(),
                    "TF_TOKEN_" + registry.host().replace('.', '_'),
                    "marker"));
            Tofu.run(folder, environment, "get").succeeded();
            registry.module("net", "1.1.0", Map.of("main.tf", "output \"word\" { value = \"second\" }"));

            Command applied = loam("apply", "--auto-approve").succeeded();
            assertThat(applied.out()).contains("first");
            assertThat(applied.err()).isEmpty();

            environment.keySet().removeIf(name -> name.startsWith("TF_TOKEN_"));
            Files.writeString(
                    Files.createDirectories(home.resolve(".terraform.d")).resolve("credentials.tfrc.json"),
                    "{\"credentials\": {\"%s\": {\"token\": \"marker\"}}}".formatted(registry.host()));
            assertThat(loam("plan", "--upgrade").succeeded().out()).contains("second");
        }
        assertThat(loam("plan").succeeded().out()).as("with the registry down").contains("second");
    }
}
