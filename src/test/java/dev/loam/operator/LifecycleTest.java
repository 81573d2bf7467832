package dev.loam.operator;

import static dev.loam.testing.TestStack.message;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.loam.api.Condition;
import dev.loam.api.Reasons;
import dev.loam.api.Stack;
import dev.loam.api.StackStatus;
import dev.loam.kube.HeldPlan;
import dev.loam.testing.Stacks;
import dev.loam.testing.TestStack;
import dev.loam.testing.Tofu;
import dev.loam.testing.Tools;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.client.dsl.Resource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The main job, through real providers of both protocols. */
class LifecycleTest {
    private static final String KUBERNETES = """
            variable "namespace" {}
            variable "name" { default = "first" }
            variable "colour" { default = "green" }
            resource "kubernetes_config_map_v1" "settings" {
              metadata {
                namespace = var.namespace
                name      = var.name
              }
              data = { colour = var.colour }
            }
            output "name" { value = kubernetes_config_map_v1.settings.metadata[0].name }
            """;

    private final Stacks stacks = Stacks.shared();

    @Test
    void createsChangesReplacesRepairsAndDestroysAKubernetesObject() {
        stacks.serviceAccount("deployer");
        TestStack stack = stacks.inline(
                "app",
                KUBERNETES,
                "{serviceAccountName: deployer, deletionPolicy: Destroy, vars: {namespace: %s}}"
                        .formatted(stacks.namespace()));
        StackStatus created = stack.awaitReady();
        assertThat(created.outputs().get("name").asText()).isEqualTo("first");
        assertThat(created.providers())
                .extracting(StackStatus.ProviderVersion::source)
                .containsExactly("registry.opentofu.org/hashicorp/kubernetes");

        stack.patch("vars: {colour: blue}").awaitReady();
        assertThat(configMap("first").get().getData()).containsEntry("colour", "blue");

        StackStatus held = stack.patch("vars: {name: second}").await(Reasons.APPROVAL_REQUIRED);
        assertThat(held.plan().changes())
                .contains(new StackStatus.Change("kubernetes_config_map_v1.settings", "replace"));
        assertThat(stack.heldPlan().text()).contains("must be replaced");
        assertThat(configMap("second").get()).isNull();
        stack.patch("approvedPlan: " + held.plan().id()).awaitReady();
        assertThat(configMap("first").get()).isNull();

        configMap("second").delete();
        assertThat(message(stack.check())).startsWith("Corrected drift");
        assertThat(configMap("second").get()).isNotNull();

        stack.delete().awaitGone();
        assertThat(configMap("second").get()).isNull();
        assertThat(stacks.client()
                        .secrets()
                        .inNamespace(stacks.namespace())
                        .list()
                        .getItems())
                .isEmpty();
    }

    @Test
    void undoesAnAlterRoleAtTheNextCheckAndRetainsEverythingOnDeletion() {
        Roles roles = Roles.connect(stacks);
        String configuration = roles.of("owner") + """
                resource "postgresql_database" "app" {
                  name  = "%s"
                  owner = postgresql_role.owner.name
                }
                """.formatted(roles.name("db"));
        TestStack stack = stacks.inline("database", configuration, Roles.SPEC + "interval: 2s");
        String lineage = stack.awaitReady().state().lineage();
        assertThat(Roles.server().sql(roles.name("db"), "select 1")).isEqualTo("1");

        roles.setLimit("owner", 99);
        stack.await("a correction", status -> message(status).startsWith("Corrected drift"));
        assertThat(roles.limit("owner")).isEqualTo(5);
        await().untilAsserted(() -> assertThat(stack.events())
                .anyMatch(event -> event.startsWith("DriftDetected") && event.contains("postgresql_role.owner")));

        stack.delete().awaitGone();
        assertThat(roles.existing()).containsExactly("owner");
        StackStatus again = stacks.inline("database", configuration, Roles.SPEC).await(Reasons.UP_TO_DATE);
        assertThat(again.state().lineage()).isEqualTo(lineage);
        assertThat(again.state().resources()).isEqualTo(2);
    }

    @Test
    void aCleanCheckOfTheSmallWorkloadWritesNothingAndTofuAgrees(@TempDir Path folder) throws IOException {
        String small = Files.readString(Tools.PROJECT.resolve("src/test/resources/workloads/small/main.tf"));
        TestStack stack = stacks.inline("small", small, "outputs: {secretName: hosts}");
        StackStatus applied = stack.awaitReady();
        assertThat(applied.state().resources()).isEqualTo(21);
        assertThat(applied.outputs().get("hosts").get("api").asText()).endsWith(".example.test");
        assertThat(stacks.secret("hosts").orElseThrow().get("hosts"))
                .isEqualTo(applied.outputs().get("hosts").toString());

        Map<String, String> versions = secretVersions();
        List<String> events = stack.events();
        StackStatus checked = stack.check();
        assertThat(secretVersions()).isEqualTo(versions);
        assertThat(stack.events()).isEqualTo(events);
        assertThat(checked.conditions()).isEqualTo(applied.conditions());

        Files.writeString(
                folder.resolve("main.tf"),
                small + """
                terraform {
                  backend "kubernetes" {
                    namespace     = "%s"
                    secret_suffix = "small"
                    config_path   = "%s"
                  }
                }
                """.formatted(stacks.namespace(), stacks.cluster().kubeconfig()));
        Tofu.run(folder, "init").succeeded();
        Tofu.run(folder, "plan", "-detailed-exitcode").succeeded();
        assertThat(HeldPlan.graph(stacks.client(), stack.get()).orElseThrow().mermaid())
                .contains("tls_private_key.service");
    }

    @Test
    void badInputNamesThePlaceAndTheCureAndChangesNothing() {
        String good = "resource \"random_pet\" \"name\" {}\n";
        TestStack stack = stacks.inline("bad", good);
        long serial = stack.awaitReady().state().serial();

        assertThat(message(stack.edit(good + "locals {\n  a = \n}\n").await(Reasons.INVALID_CONFIGURATION)))
                .startsWith("main.tf:3");
        assertThat(message(stack.edit("resource \"random_pet\" \"name\" {\n  lenght = 2\n}\n")
                        .await(Reasons.INVALID_CONFIGURATION)))
                .contains("main.tf:2", "Did you mean \"length\"?");
        StackStatus missing = stack.edit(good + "variable \"region\" {}\n").await(Reasons.INVALID_CONFIGURATION);
        assertThat(message(missing)).contains("main.tf:2", "region");
        assertThat(missing.holds(Condition.STALLED)).isTrue();
        StackStatus noProvider = stack.edit(good + "resource \"absent_thing\" \"a\" {}\n")
                .await("a failure", status -> message(status).contains("hashicorp/absent"));
        assertThat(noProvider.holds(Condition.READY)).isFalse();

        StackStatus mended = stack.edit(good).await(Reasons.UP_TO_DATE);
        assertThat(mended.state().serial()).isEqualTo(serial);
        assertThat(mended.conditions()).hasSize(1);
    }

    @Test
    void everyStatusOnTheWayReadsRightlyToKstatus() {
        List<Stack> seen = new CopyOnWriteArrayList<>();
        TestStack stack = stacks.stack("slow");
        try (var _ = stack.resource().inform(new io.fabric8.kubernetes.client.informers.ResourceEventHandler<Stack>() {
            @Override
            public void onAdd(Stack now) {
                seen.add(now);
            }

            @Override
            public void onUpdate(Stack before, Stack now) {
                seen.add(now);
            }

            @Override
            public void onDelete(Stack last, boolean unknown) {}
        })) {
            stacks.inline("slow", "resource \"time_sleep\" \"wait\" { create_duration = \"3s\" }")
                    .awaitReady();
            await().until(() -> kstatus(seen.getLast()).equals("Current"));
        }
        assertThat(seen.subList(0, seen.size() - 1))
                .allSatisfy(step -> assertThat(kstatus(step)).isEqualTo("InProgress"));
        assertThat(seen)
                .extracting(step -> step.status().progress())
                .contains(new StackStatus.Progress(0, 1, List.of("time_sleep.wait")));
        assertThat(stack.status().history())
                .extracting(StackStatus.HistoryEntry::result)
                .containsExactly(Reasons.APPLIED);
        assertThat(stacks.cluster()
                        .kubectl("-n", stacks.namespace(), "get", "lst")
                        .succeeded()
                        .out())
                .containsPattern("slow +True +Applied +1 ");
    }

    @Test
    void aWarningIsToldOnce() {
        TestStack stack = stacks.inline("warned", """
        variable "sum" { default = 1 }
                check "sum" {
          assert {
            condition     = var.sum == 2
            error_message = "It does not add up."
          }
        }
        """);
        stack.check();
        stack.check();
        assertThat(stack.events())
                .singleElement()
                .asString()
                .startsWith("ConfigurationWarning: main.tf:4")
                .contains("It does not add up.");
    }

    @Test
    void aSuspendedStackDoesNothingUntilItIsResumed() {
        TestStack stack = stacks.inline("paused", "resource \"terraform_data\" \"a\" {}", "suspend: true");
        stack.await(Reasons.SUSPENDED);
        assertThat(stack.check().state()).isNull();
        assertThat(stack.patch("suspend: false").awaitReady().state().resources())
                .isEqualTo(1);
    }

    @Test
    void aRunThatTakesTooLongIsStoppedAndItsResultsAreKept() {
        TestStack stack = stacks.inline("late", """
                resource "terraform_data" "quick" {}
                resource "terraform_data" "slow" {
                  input = terraform_data.quick.id
                  provisioner "local-exec" { command = "sleep 600" }
                }
                """, "{timeout: 8s, retryInterval: 5m}");
        StackStatus failed = stack.await(Reasons.APPLY_FAILED);
        assertThat(message(failed)).contains("spec.timeout");
        assertThat(failed.holds(Condition.RECONCILING)).isTrue();
        assertThat(stack.state().snapshot().state().objects().keySet())
                .extracting(Object::toString)
                .contains("terraform_data.quick");
    }

    @Test
    void aFailedApplyIsRetriedAndIsNotDrift() {
        TestStack stack = stacks.inline("flaky", """
                resource "terraform_data" "other" {}
                resource "terraform_data" "flaky" {
                  provisioner "local-exec" { command = "test -f tried || { touch tried; exit 1; }" }
                }
                """, "{retryInterval: 1s, driftPolicy: Report}");
        StackStatus status = stack.awaitReady();
        assertThat(status.history())
                .extracting(StackStatus.HistoryEntry::result)
                .containsExactly(Reasons.APPLIED, Reasons.APPLY_FAILED);
        assertThat(status.holds(Condition.DRIFTED)).isFalse();
    }

    @Test
    void whatIsUnknownAtFirstIsAppliedInALaterRound() {
        TestStack stack = stacks.inline("rounds", """
                resource "random_integer" "size" {
                  min = 2
                  max = 2
                }
                resource "terraform_data" "copy" { count = random_integer.size.result }
                """);
        StackStatus status = stack.awaitReady();
        assertThat(status.state().resources()).isEqualTo(3);
        assertThat(status.history()).hasSize(2);

        stack.edit(
                "resource \"random_integer\" \"size\" {\n min = 2\n max = 2\n}\nresource \"terraform_data\" \"copy\" { count = length(uuid()) }");
        assertThat(message(stack.await(Reasons.PLAN_FAILED))).contains("main.tf:5", "count");
    }

    @Test
    void aNameOfTheGreatestLengthWorks() {
        TestStack stack = stacks.inline(
                "long." + "a".repeat(248), "resource \"terraform_data\" \"a\" {}", "deletionPolicy: Destroy");
        assertThat(stack.awaitReady().state().resources()).isEqualTo(1);
        assertThat(stack.events()).anyMatch(event -> event.startsWith("Applied"));
        stack.delete().awaitGone();
    }

    private static String kstatus(Stack stack) {
        StackStatus status = stack.status();
        if (status.observedGeneration() != stack.generation() || status.holds(Condition.RECONCILING)) {
            return "InProgress";
        }
        return status.holds(Condition.STALLED)
                ? "Failed"
                : status.condition(Condition.READY).map(Condition::holds).orElse(true) ? "Current" : "InProgress";
    }

    private Map<String, String> secretVersions() {
        return stacks.client().secrets().inNamespace(stacks.namespace()).list().getItems().stream()
                .collect(Collectors.toMap(
                        secret -> secret.getMetadata().getName(),
                        secret -> secret.getMetadata().getResourceVersion()));
    }

    private Resource<ConfigMap> configMap(String name) {
        return stacks.client().configMaps().inNamespace(stacks.namespace()).withName(name);
    }
}
