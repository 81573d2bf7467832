package dev.loam.operator;

import static dev.loam.testing.TestStack.message;
import static dev.loam.testing.TestStack.reason;
import static dev.loam.testing.TestStack.risks;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.loam.api.Annotations;
import dev.loam.api.Condition;
import dev.loam.api.Reasons;
import dev.loam.api.StackStatus;
import dev.loam.engine.address.Addresses;
import dev.loam.engine.state.StateRecorder;
import dev.loam.kube.StackStates;
import dev.loam.kube.state.LockedState;
import dev.loam.kube.state.StateKind;
import dev.loam.kube.state.StateStore;
import dev.loam.kube.state.StateStores;
import dev.loam.testing.Stacks;
import dev.loam.testing.TestStack;
import dev.loam.testing.WebServer;
import io.fabric8.kubernetes.api.model.Secret;
import java.time.Duration;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class StateGuardTest {
    private static final String ONE = "resource \"terraform_data\" \"a\" { input = 1 }\n";

    private final Stacks stacks = Stacks.shared();

    @Test
    void aStateThatVanishesStallsTheStackUntilItIsAccepted() {
        TestStack stack = stacks.inline("lost", ONE).annotate(Annotations.ACCEPT_STATE, "left in Git");
        String lineage = stack.check().state().lineage();
        stacks.deleteSecret("tfstate-default-lost");
        StackStatus lost = stack.await(Reasons.STATE_LOST);
        assertThat(message(lost)).contains("does not exist", lineage, Annotations.ACCEPT_STATE);
        assertThat(lost.holds(Condition.STALLED)).isTrue();
        assertThat(reason(stack.check())).isEqualTo(Reasons.STATE_LOST);
        assertThat(stack.annotate(Annotations.ACCEPT_STATE, "yes")
                        .awaitReady()
                        .state()
                        .lineage())
                .isNotEqualTo(lineage);
    }

    @Test
    void aStateThatGoesBackwardsStallsTheStackUntilItIsPutRight() {
        TestStack stack = stacks.inline("back", ONE);
        stack.awaitReady();
        var state = stacks.client().secrets().inNamespace(stacks.namespace()).withName("tfstate-default-back");
        Secret older = state.get();
        stack.edit(ONE.replace('1', '2')).awaitReady();
        Secret newer = state.get();
        state.edit(secret -> secret.edit().withData(older.getData()).build());
        assertThat(message(stack.check())).contains("has gone back to serial");
        state.edit(secret -> secret.edit().withData(newer.getData()).build());
        stack.await(Reasons.UP_TO_DATE);
    }

    @Test
    void anotherSuffixLineageOrBackendDoesNotStartFromNothing() {
        TestStack renamed = stacks.inline("renamed", ONE);
        String lineage = renamed.awaitReady().state().lineage();
        assertThat(message(renamed.patch("state: {suffix: other}").await(Reasons.STATE_LOST)))
                .contains("tfstate-default-other does not exist");
        renamed.patch("state: {suffix: null, lineage: %s}".formatted(lineage)).awaitReady();

        assertThat(message(stacks.inline("rebuilt", ONE, "state: {lineage: %s}".formatted(lineage))
                        .await(Reasons.STATE_LOST)))
                .contains("spec.state.lineage");

        TestStack elsewhere = stacks.inline("elsewhere", ONE + "terraform {\n backend \"s3\" {}\n}\n");
        assertThat(message(elsewhere.await(Reasons.STATE_LOST))).contains("main.tf:3", "ignoreBackend");
        elsewhere.patch("state: {ignoreBackend: true}").awaitReady();
    }

    @Test
    void aSuffixThatChangesDuringTheFirstPlanLeavesNoFinalizerAndNoSilentFreshStart() {
        TestStack earlier = stacks.inline("earlier", ONE);
        earlier.awaitReady();
        earlier.delete().awaitGone();
        try (WebServer server = WebServer.http()) {
            String url = server.route("/gate", exchange -> {
                stacks.stack("later").patch("state: {suffix: other}");
                WebServer.reply(exchange, 200, new byte[0]);
            });
            TestStack later = stacks.inline(
                    "later",
                    ONE.replace('1', '2') + "data \"http\" \"gate\" { url = \"%s\" }".formatted(url),
                    "state: {suffix: earlier}");

            assertThat(message(later.await(Reasons.STATE_LOST))).contains("last saw tfstate-default-earlier");
            later.annotate(Annotations.ACCEPT_STATE, "yes").awaitReady();
        }

        assertThat(stacks.cluster()
                        .kubectl(
                                "-n",
                                stacks.namespace(),
                                "get",
                                "secrets,leases",
                                "-o=custom-columns=NAME:.metadata.name,FINALIZERS:.metadata.finalizers")
                        .succeeded()
                        .out()
                        .lines())
                .filteredOn(line -> line.contains("earlier"))
                .isNotEmpty()
                .noneMatch(line -> line.contains(StateStores.FINALIZER));
    }

    @Test
    void aSuspendedStackLetsAPersonDeleteItsState() {
        TestStack stack = stacks.inline("paused", ONE);
        stack.awaitReady();
        stack.patch("suspend: true").check();

        stacks.deleteSecret("tfstate-default-paused");

        await().atMost(Duration.ofMinutes(1))
                .until(() -> stacks.secret("tfstate-default-paused").isEmpty());
        stack.patch("suspend: false").await(Reasons.STATE_LOST);
    }

    @Test
    void theSecondStackOnOneStateStallsAndLeavesItAlone() {
        TestStack first = stacks.inline("first", ONE);
        first.awaitReady();
        TestStack second = stacks.inline(
                "second", "locals {}", "{state: {suffix: first}, applyPolicy: Auto, deletionPolicy: Destroy}");
        assertThat(message(second.await(Reasons.INVALID_CONFIGURATION))).contains("The Stack first uses");
        second.delete().awaitGone();
        assertThat(first.check().state().resources()).isEqualTo(1);
    }

    @Test
    void aConfigMapTakesHiddenValuesOnlyWhenEncrypted() {
        TestStack stack = stacks.inline("open", ONE);
        String lineage = stack.awaitReady().state().lineage();
        assertThat(stack.patch("state: {kind: ConfigMap}").awaitReady().state().lineage())
                .isEqualTo(lineage);
        assertThat(stack.state().kind()).isEqualTo(StateKind.CONFIG_MAP);

        stacks.secret("values", Map.of("word", "planted-marker"));
        stack.patch("varsFrom: [{secretRef: {name: values}}]")
                .edit(ONE + "variable \"word\" {}\nresource \"terraform_data\" \"b\" { input = var.word }");
        assertThat(message(stack.await(Reasons.INVALID_CONFIGURATION)))
                .contains("terraform_data.b", "spec.state.encryption");
        StackStatus refused = stack.edit(ONE + "resource \"random_password\" \"b\" { length = 9 }")
                .await(Reasons.INVALID_CONFIGURATION);
        assertThat(refused.state().resources()).isEqualTo(1);

        stacks.secret("key", Map.of("passphrase", "sixteen characters or more"));
        assertThat(stack.patch("state: {encryption: {secretRef: {name: key}}}")
                        .awaitReady()
                        .state()
                        .resources())
                .isEqualTo(2);
        stacks.secret("key", Map.of("passphrase", "another passphrase altogether"));
        stack.await(Reasons.STATE_UNREADABLE);
    }

    @Test
    void aHeldLockIsNamedAndACreateThatWasCutOffWaitsForApproval() {
        TestStack stack = stacks.inline("cut", ONE, "{applyPolicy: Auto, retryInterval: 1s}");
        stack.awaitReady();
        StateStore store = StackStates.forReading(stacks.client(), stack.get());
        try (LockedState lock = store.lock("apply", _ -> {})) {
            StateRecorder recorder = lock.recorder(lock.current().snapshot());
            recorder.begin(lock.current().snapshot().state());
            Stream.of("local_file.b", "random_id.c", "local_file.unwanted")
                    .map(Addresses::resourceInstance)
                    .forEach(recorder::noteCreate);
            stack.edit(
                    ONE
                            + "resource \"local_file\" \"b\" {\n filename = \"b\"\n content = \"b\"\n}\nresource \"random_id\" \"c\" { byte_length = 1 }");
            assertThat(message(stack.await(Reasons.STATE_LOCKED))).contains("loam");
        }
        StackStatus held = stack.await(Reasons.APPROVAL_REQUIRED);
        assertThat(risks(held)).containsExactly("UnresolvedCreate");
        assertThat(held.plan().risks()).extracting(StackStatus.Risk::address).containsExactly("local_file.b");
        stack.approve();
        stack.awaitReady();
        assertThat(stack.state().unresolved()).isEmpty();
        assertThat(stack.events())
                .anyMatch(event -> event.startsWith("PossiblyUnrecorded") && event.endsWith("local_file.unwanted"));
    }
}
