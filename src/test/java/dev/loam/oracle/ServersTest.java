package dev.loam.oracle;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.loam.testing.Command;
import dev.loam.testing.ControlPlane;
import dev.loam.testing.Postgres;
import dev.loam.testing.Tools;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Providers that need a server, driven by tofu and then by the engine through the same steps. */
class ServersTest {
    private static final String CHANGING = "\"(resource_version|resourceVersion)\":\"\\d+\"";

    private final ControlPlane cluster = ControlPlane.shared();
    private final String namespace = cluster.newNamespace();
    private final String kubernetes =
            "provider \"kubernetes\" { config_path = \"%s\" }\n".formatted(cluster.kubeconfig());

    @TempDir
    Path scratch;

    @Test
    void writeOnlyArgumentsGetOneEphemeralValueThatIsStoredNowhere() throws IOException {
        try (Postgres postgres = Postgres.start()) {
            String configuration = kubernetes + """
                    terraform {
                      required_providers {
                        postgresql = { source = "cyrilgdn/postgresql" }
                      }
                    }
                    provider "postgresql" {
                      host     = "127.0.0.1"
                      port     = %d
                      username = "postgres"
                      password = "%s"
                      sslmode  = "disable"
                    }
                    ephemeral "random_password" "app" {
                      length  = 24
                      special = false
                    }
                    resource "postgresql_role" "app" {
                      name                = "app"
                      login               = true
                      password_wo         = ephemeral.random_password.app.result
                      password_wo_version = REVISION
                    }
                    resource "kubernetes_secret_v1" "app" {
                      metadata {
                        name      = postgresql_role.app.id
                        namespace = "%s"
                      }
                      data_wo          = { password = ephemeral.random_password.app.result }
                      data_wo_revision = REVISION
                    }
                    """.formatted(postgres.port(), Postgres.PASSWORD, namespace);
            List<String> passwords = new ArrayList<>();
            compare(
                    Stream.of("1", "1", "2")
                            .map(revision -> configuration.replace("REVISION", revision))
                            .toList(),
                    written -> {
                        String password = new String(
                                java.util.Base64.getDecoder()
                                        .decode(cluster.client()
                                                .secrets()
                                                .inNamespace(namespace)
                                                .withName("app")
                                                .get()
                                                .getData()
                                                .get("password")),
                                StandardCharsets.UTF_8);
                        Command.run(
                                        scratch,
                                        Map.of(),
                                        Tools.program("psql"),
                                        "-Xc",
                                        "select",
                                        "postgres://app:%s@127.0.0.1:%d/postgres".formatted(password, postgres.port()))
                                .succeeded();
                        assertThat(written).doesNotContain(password);
                        passwords.add(password);
                    });
            assertThat(passwords.stream().map(passwords::indexOf))
                    .as("only a new revision sends a new value")
                    .containsExactly(0, 0, 2, 3, 3, 5);
        }
    }

    @Test
    void nestedAttributesAndManifestsKeepEachUnknownInItsPlace() throws IOException {
        String configuration = kubernetes + """
                resource "terraform_data" "late" {
                  input = { limit = LIMIT, rule = { expression = "true", message = "always" }, kinds = ["nothings"] }
                }
                resource "kubernetes_validating_admission_policy_v1" "unbound" {
                  metadata = { name = "NAMESPACE", labels = { limit = terraform_data.late.output.limit } }
                  spec = {
                    failure_policy    = "Ignore"
                    audit_annotations = [{ key = "limit", value_expression = sensitive("'hidden'") }]
                    match_constraints = {
                      resource_rules = [{ api_groups = ["tests.loam.dev"], api_versions = ["v1"], operations = ["CREATE"], resources = terraform_data.late.output.kinds }]
                    }
                    validations = [
                      { expression = "object.spec.size <= ${terraform_data.late.output.limit}", message = "too large" },
                      { expression = terraform_data.late.output.rule.expression, message = terraform_data.late.output.rule.message },
                    ]
                  }
                }
                resource "terraform_data" "once" { input = "late" }
                resource "kubernetes_manifest" "settings" {
                  manifest = merge(provider::kubernetes::manifest_decode("{apiVersion: v1, kind: ConfigMap, metadata: {name: settings, namespace: NAMESPACE}}"), {
                    data = { late = terraform_data.once.output, limit = "LIMIT", hidden = sensitive("text") }
                  })
                }
                output "limit" { value = nonsensitive(sensitive(kubernetes_manifest.settings.object.data.limit)) }
                terraform {
                  required_providers {
                    kubernetes = { source = "hashicorp/kubernetes" }
                  }
                }
                """.replace("NAMESPACE", namespace);
        List<String> limits = new ArrayList<>();
        compare(
                List.of(configuration.replace("LIMIT", "3"), configuration.replace("LIMIT", "5")),
                _ -> limits.add(cluster.client()
                        .configMaps()
                        .inNamespace(namespace)
                        .withName("settings")
                        .get()
                        .getData()
                        .get("limit")));
        assertThat(limits).containsExactly("3", "5", "3", "5");
    }

    /** @param afterApply gets the text of the plan and the state */
    private void compare(List<String> configurations, Consumer<String> afterApply) throws IOException {
        List<Step> steps = new ArrayList<>();
        configurations.forEach(
                text -> steps.add(Step.of("step " + (steps.size() + 1), Map.of("main.tf", text), List.of())));
        steps.add(Step.of("destroy", Map.of("main.tf", configurations.getLast()), List.of("-destroy")));
        JsonNode tofu = facts(Contender::tofu, steps, scratch.resolve("tofu"), afterApply);
        JsonNode loam = facts(Contender::loam, steps, scratch.resolve("loam"), afterApply);
        assertThat(Expectation.differences(Expectation.of(tofu, tofu), loam)).isEmpty();
    }

    private static JsonNode facts(Contender contender, List<Step> steps, Path scratch, Consumer<String> afterApply)
            throws IOException {
        Contender watched = (folder, step, apply) -> {
            Contender.Outcome outcome = contender.run(folder, step, apply);
            assertThat(outcome.error()).as("%s, %s", folder, step.name()).isEmpty();
            if (step.options().isEmpty()) {
                afterApply.accept(outcome.plan().orElseThrow() + Files.readString(folder.resolve("terraform.tfstate")));
            }
            return outcome;
        };
        return Facts.JSON.readTree(
                Facts.gather(watched, steps, scratch, false).json().toString().replaceAll(CHANGING, "\"$1\":\"\""));
    }
}
