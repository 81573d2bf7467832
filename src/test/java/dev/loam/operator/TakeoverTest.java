package dev.loam.operator;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.loam.testing.Stacks;
import dev.loam.testing.TestStack;
import dev.loam.testing.Tofu;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TakeoverTest {
    private final Stacks stacks = Stacks.shared();

    @Test
    void takesOverWhatTofuAndTerraformLeftWithAnEmptyPlan(@TempDir Path folder) throws IOException {
        String resources = """
                resource "random_password" "key" { length = 12 }
                resource "null_resource" "user" {
                  for_each = toset(["<a>", "b"])
                  triggers = { key = random_password.key.result }
                }
                output "ids" { value = [for user in null_resource.user : user.id] }
                """;
        String configuration = resources + """
                terraform {
                  backend "kubernetes" {
                    secret_suffix = "tofu"
                    namespace     = "%s"
                  }
                }
                """.formatted(stacks.namespace());
        Files.writeString(folder.resolve("main.tf"), configuration);
        Map<String, String> environment =
                Map.of("KUBE_CONFIG_PATH", stacks.cluster().kubeconfig().toString());
        Tofu.run(folder, environment, "init").succeeded();
        Tofu.run(folder, environment, "apply", "-auto-approve").succeeded();
        storeAsTerraformWould(
                Tofu.run(folder, environment, "state", "pull").succeeded().out());
        List<String> before = Stream.of("tofu", "terraform").map(this::payload).toList();

        for (TestStack stack : List.of(
                stacks.inline("tofu", configuration, "applyPolicy: PlanOnly"),
                stacks.inline("terraform", resources, "applyPolicy: PlanOnly"))) {
            assertThat(stack.awaitReady().state().resources()).isEqualTo(3);
        }
        assertThat(Stream.of("tofu", "terraform").map(this::payload)).isEqualTo(before);

        stacks.stack("terraform")
                .patch("applyPolicy: Safe")
                .edit(resources + "resource \"null_resource\" \"more\" {}")
                .awaitReady();
        assertThat(stacks.stack("terraform").status().history())
                .singleElement()
                .asString()
                .contains("1 added, 0 changed, 0 destroyed");
    }

    private String payload(String suffix) {
        return stacks.client()
                .secrets()
                .inNamespace(stacks.namespace())
                .withName("tfstate-default-" + suffix)
                .get()
                .getData()
                .get("tfstate");
    }

    /** Indented, with its own registry and its own extra field. */
    private void storeAsTerraformWould(String tofus) throws IOException {
        JsonNode state = new ObjectMapper().readTree(tofus.replace("registry.opentofu.org", "registry.terraform.io"));
        state.findParents("schema_version")
                .forEach(instance -> ((ObjectNode) instance).put("identity_schema_version", 0));
        ByteArrayOutputStream compressed = new ByteArrayOutputStream();
        try (GZIPOutputStream out = new GZIPOutputStream(compressed)) {
            out.write(state.toPrettyString().getBytes(StandardCharsets.UTF_8));
        }
        stacks.client()
                .secrets()
                .inNamespace(stacks.namespace())
                .resource(new SecretBuilder()
                        .withNewMetadata()
                        .withName("tfstate-default-terraform")
                        .endMetadata()
                        .addToData("tfstate", Base64.getEncoder().encodeToString(compressed.toByteArray()))
                        .build())
                .create();
    }
}
