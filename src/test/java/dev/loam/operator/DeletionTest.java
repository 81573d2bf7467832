package dev.loam.operator;

import static dev.loam.testing.TestStack.message;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.loam.api.Annotations;
import dev.loam.api.Reasons;
import dev.loam.api.StackStatus;
import dev.loam.testing.Stacks;
import dev.loam.testing.TestStack;
import io.fabric8.kubernetes.api.model.NamespaceBuilder;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class DeletionTest {
    private static final String DESTROY = Roles.SPEC + "deletionPolicy: Destroy\n";

    private final Stacks stacks = Stacks.shared();
    private final Roles roles = Roles.connect(stacks);

    @Test
    void destroysAfterTheSourceTheSecretsAndThePassphraseWerePruned() {
        stacks.configMap("source", Map.of("main.tf", "variable \"needed\" {}\n" + roles.of("a")));
        stacks.secret("values", Map.of("needed", "some-value"));
        stacks.secret("key", Map.of("passphrase", "sixteen characters or more"));
        TestStack stack = stacks.create("pruned", DESTROY + """
                source: {configMapRef: {name: source}}
                varsFrom: [{secretRef: {name: values}}]
                state: {encryption: {secretRef: {name: key}}}
                """);
        stack.awaitReady();
        stacks.client().configMaps().inNamespace(stacks.namespace()).delete();
        List.of("values", "postgres", "key").forEach(stacks::deleteSecret);
        stack.await(Reasons.INPUT_MISSING);
        stack.delete().awaitGone();
        assertThat(roles.existing()).isEmpty();
        assertThat(stacks.client()
                        .secrets()
                        .inNamespace(stacks.namespace())
                        .list()
                        .getItems())
                .isEmpty();
    }

    @Test
    void withNeitherThePassphraseNorASpareADestroyWaitsAndSaysSo() {
        Map<String, String> key = Map.of("passphrase", "sixteen characters or more");
        stacks.secret("key", key);
        TestStack stack =
                stacks.inline("locked", roles.of("a"), Roles.SPEC + "state: {encryption: {secretRef: {name: key}}}");
        stack.awaitReady();
        stacks.deleteSecret("key");

        assertThat(message(stack.patch("deletionPolicy: Destroy").delete().await(Reasons.DELETION_BLOCKED)))
                .contains("The Secret key", "Put the Secret back", "Retain");

        stacks.secret("key", key);
        stack.awaitGone();
        assertThat(roles.existing()).isEmpty();
    }

    @Test
    void destroysAStackThatWasLeftBrokenAndLetsGoOfOneThatNeverRan() {
        TestStack broken = stacks.inline("broken", roles.of("a"), DESTROY);
        broken.awaitReady();
        broken.edit("resource {").await(Reasons.INVALID_CONFIGURATION);
        broken.delete().awaitGone();
        assertThat(roles.existing()).isEmpty();

        TestStack never = stacks.inline("never", "resource {", DESTROY);
        never.await(Reasons.INVALID_CONFIGURATION);
        never.delete().awaitGone();

        TestStack misnamed = stacks.inline("misnamed", "locals {}", "{state: {suffix: a..b}, deletionPolicy: Destroy}");
        assertThat(message(misnamed.await(Reasons.INVALID_CONFIGURATION))).contains("suffix");
        misnamed.patch("state: {suffix: null}").awaitReady();
        misnamed.patch("{state: {suffix: a..b}, deletionPolicy: Retain}")
                .delete()
                .awaitGone();
        assertThat(stacks.client()
                        .secrets()
                        .inNamespace(stacks.namespace())
                        .list()
                        .getItems())
                .allMatch(secret -> secret.getFinalizers().isEmpty());
    }

    @Test
    void waitsForSuspensionPreventDestroyAndManualApproval() {
        TestStack stack = stacks.inline(
                "guarded", Roles.PROVIDER + roles.block("a", "lifecycle { prevent_destroy = true }"), DESTROY);
        stack.awaitReady();
        assertThat(message(stack.patch("suspend: true").delete().await(Reasons.DELETION_BLOCKED)))
                .contains("suspended");
        assertThat(message(stack.patch("suspend: false").await(Reasons.PLAN_FAILED)))
                .contains("prevent_destroy", "Retain");
        StackStatus held =
                stack.patch("applyPolicy: Manual").edit(roles.of("a")).await(Reasons.APPROVAL_REQUIRED);
        assertThat(held.plan().destroy()).isEqualTo(1);
        assertThat(roles.existing()).containsExactly("a");
        stack.annotate(Annotations.APPROVE, held.plan().id()).awaitGone();
        assertThat(roles.existing()).isEmpty();
    }

    @Test
    void retainFreesAStuckDeletionAndPlanOnlyDestroysNothing() {
        TestStack stuck = stacks.inline(
                "stuck", Roles.PROVIDER + roles.block("a", "lifecycle { prevent_destroy = true }"), DESTROY);
        TestStack planOnly = stacks.inline("plan-only", roles.of("b"), DESTROY);
        stuck.awaitReady();
        planOnly.awaitReady();
        stuck.delete().await(Reasons.PLAN_FAILED);
        stuck.patch("deletionPolicy: Retain").awaitGone();
        planOnly.patch("applyPolicy: PlanOnly").delete().awaitGone();
        assertThat(roles.existing()).containsExactly("a", "b");
        assertThat(stacks.secret("tfstate-default-stuck")).isPresent();
        assertThat(stacks.client()
                        .secrets()
                        .inNamespace(stacks.namespace())
                        .list()
                        .getItems())
                .allMatch(secret -> secret.getFinalizers().isEmpty());
    }

    @Test
    void aNamespaceTakesItsStacksWithItUnderEitherPolicy() {
        stacks.cluster().withControllers();
        Stacks outside = Stacks.shared();
        stacks.serviceAccount("deployer");
        outside.cluster()
                .kubectl(
                        "-n",
                        outside.namespace(),
                        "create",
                        "rolebinding",
                        "guest",
                        "--clusterrole=edit",
                        "--serviceaccount=" + stacks.namespace() + ":deployer")
                .succeeded();
        List<TestStack> all = List.of(
                stacks.inline("base", roles.of("base"), DESTROY),
                stacks.inline("top", roles.of("top"), DESTROY + "dependsOn: [{name: base}]"),
                stacks.inline("kept", roles.of("kept"), Roles.SPEC),
                stacks.inline(
                        "tokenless", """
                        resource "kubernetes_config_map_v1" "a" {
                          metadata {
                            namespace = "%s"
                            name      = "left"
                          }
                        }
                        """.formatted(outside.namespace()), DESTROY + "serviceAccountName: deployer"));
        all.forEach(TestStack::awaitReady);
        stacks.inline("never", "resource {", DESTROY).await(Reasons.INVALID_CONFIGURATION);
        String lineage = stacks.stack("kept").status().state().lineage();
        TestStack pruned = stacks.inline("pruned", roles.of("pruned"), Roles.SPEC);
        pruned.awaitReady();
        pruned.delete().awaitGone();

        var namespace = stacks.client().namespaces().withName(stacks.namespace());
        namespace.delete();
        all.forEach(TestStack::awaitGone);
        await().atMost(Duration.ofMinutes(3))
                .pollInterval(Duration.ofSeconds(1))
                .until(() -> namespace.get() == null);
        assertThat(roles.existing()).containsExactly("kept", "pruned");
        assertThat(stacks.client()
                        .configMaps()
                        .inNamespace(outside.namespace())
                        .withName("left")
                        .get())
                .isNotNull();

        stacks.client()
                .resource(new NamespaceBuilder()
                        .withNewMetadata()
                        .withName(stacks.namespace())
                        .endMetadata()
                        .build())
                .create();
        stacks.secret("postgres", Roles.server().environment());
        TestStack kept = stacks.inline("kept", roles.of("kept"), Roles.SPEC);
        assertThat(message(kept.await(Reasons.STATE_LOST))).contains("a copy of the state");
        assertThat(kept.annotate(Annotations.ACCEPT_STATE, "restore")
                        .await(Reasons.UP_TO_DATE)
                        .state()
                        .lineage())
                .isEqualTo(lineage);

        stacks.inline("pruned", roles.of("pruned"), Roles.SPEC).await(Reasons.STATE_LOST);
        pruned.patch("state: {lineage: other}").await(Reasons.STATE_LOST);
        pruned.annotate(Annotations.ACCEPT_STATE, "restore")
                .await("a refusal", status -> message(status).contains("was not restored"));
        pruned.patch("state: {lineage: null}").await(Reasons.STATE_LOST);
        assertThat(pruned.annotate(Annotations.ACCEPT_STATE, "Restore-2")
                        .await(Reasons.UP_TO_DATE)
                        .state()
                        .resources())
                .isOne();
        TestStack declined = stacks.inline("tokenless", "resource \"terraform_data\" \"a\" {}");
        declined.await(Reasons.STATE_LOST);
        assertThat(declined.annotate(Annotations.ACCEPT_STATE, "discard")
                        .awaitReady()
                        .state()
                        .resources())
                .isEqualTo(1);
    }
}
