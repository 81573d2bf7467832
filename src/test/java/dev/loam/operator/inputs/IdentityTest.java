package dev.loam.operator.inputs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.loam.api.StackSpec;
import dev.loam.testing.Command;
import dev.loam.testing.ControlPlane;
import dev.loam.testing.Tools;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class IdentityTest {
    @Test
    void tokensAreRenewedWhileARunLastsAndRemovedAfterIt(@TempDir Path folder) throws IOException {
        ControlPlane cluster = ControlPlane.shared();
        KubernetesClient client = cluster.client();
        String namespace = cluster.newNamespace();
        cluster.kubectl("-n", namespace, "create", "serviceaccount", "deployer").succeeded();
        StackSpec spec = client.getKubernetesSerialization()
                .unmarshal(
                        "{\"serviceAccountName\": \"deployer\", \"serviceAccountTokens\": [{\"audience\": \"cloud\", \"env\": \"TOKEN_FILE\"}]}",
                        StackSpec.class);
        Set<String> hidden = ConcurrentHashMap.newKeySet();

        Path file;
        try (Identity identity = new Identity(
                client, namespace, spec, folder.resolve("identity"), hidden::add, Duration.ofMillis(500))) {
            file = Path.of(identity.environment().get("TOKEN_FILE"));
            String first = await().atMost(Duration.ofMinutes(1))
                    .until(() -> Files.readString(file), token -> !token.isEmpty());
            String renewed = await().atMost(Duration.ofMinutes(1))
                    .until(() -> Files.readString(file), token -> !token.equals(first));

            assertThat(hidden).contains(first, renewed);
            assertThat(new String(Base64.getUrlDecoder().decode(renewed.split("\\.")[1]), StandardCharsets.UTF_8))
                    .contains("\"aud\":[\"cloud\"]");
            assertThat(Command.run(folder, identity.environment(), Tools.program("kubectl"), "auth", "whoami")
                            .succeeded()
                            .out())
                    .contains("system:serviceaccount:" + namespace + ":deployer");
        }
        assertThat(file).doesNotExist();
    }
}
