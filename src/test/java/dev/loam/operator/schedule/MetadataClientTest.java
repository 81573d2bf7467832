package dev.loam.operator.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.testing.ControlPlane;
import dev.loam.testing.Stacks;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

class MetadataClientTest {
    @Test
    void neitherAListNorAWatchBringsASecretsContent() {
        Stacks stacks = Stacks.on(ControlPlane.shared());
        stacks.secret("listed", Map.of("key", "value"));
        var secrets = MetadataClient.from(stacks.client())
                .genericKubernetesResources(ResourceDefinitionContext.fromResourceType(Secret.class));
        try (var informer = secrets.inNamespace(stacks.namespace()).inform()) {
            stacks.secret("watched", Map.of("key", "value"));
            org.awaitility.Awaitility.await()
                    .atMost(Duration.ofMinutes(1))
                    .until(() -> informer.getStore().list().size() == 2);
            assertThat(informer.getStore().list())
                    .allSatisfy(secret ->
                            assertThat(secret.getAdditionalProperties()).isEmpty());
        }
    }
}
