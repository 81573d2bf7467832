package dev.loam.operator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.loam.api.Reasons;
import dev.loam.kube.source.StackFolder;
import dev.loam.testing.ControlPlane;
import dev.loam.testing.Http;
import dev.loam.testing.OperatorProcess;
import dev.loam.testing.Stacks;
import dev.loam.testing.TestStack;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/**
 * Applies that lose their operator or their API server halfway. Each makes a role, waits at a gate that the test opens,
 * and makes another. A test leaves its leader to the next, which saves starts.
 */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class FailoverTest {
    private static final String SHARD = "sharding.fluxcd.io/key";
    private static final Duration PATIENCE = Duration.ofMinutes(3);
    private static final String GATE = """
            resource "terraform_data" "gate" {
              input = postgresql_role.before.id
              provisioner "local-exec" { command = "echo arrived >> gate; until test -f open; do sleep 0.2; done" }
            }
            """;

    private static ControlPlane cluster;
    private static OperatorProcess leader;

    private final Stacks stacks = Stacks.on(cluster);
    private final Roles roles = Roles.connect(stacks);

    @BeforeAll
    static void startControlPlane() {
        cluster = ControlPlane.start();
        leader = startReplica("!" + SHARD);
    }

    @AfterAll
    static void stopControlPlane() {
        leader.close();
        cluster.close();
    }

    @Test
    @Order(1)
    void aStandbyFinishesWithin45SecondsWhatAKilledLeaderBegan() {
        TestStack stack = applyUpToTheGate();
        String before = idOf("before");
        OperatorProcess dead = leader;
        leader = startReplica("!" + SHARD);
        assertThat(leader.log()).doesNotContain("This process leads");

        dead.kill();
        Instant killed = Instant.now();
        open(gate(leader, stack));
        assertFinished(stack, before);
        Duration took = Duration.between(killed, Instant.now());
        System.out.println("The standby finished " + took.toSeconds() + " s after the kill.");
        assertThat(took).isLessThan(Duration.ofSeconds(45));
    }

    @Test
    @Order(2)
    void aLeaderThatIsToldToStopSavesUnlocksAndHandsOver() {
        TestStack stack = applyUpToTheGate();
        String before = idOf("before");
        String identity = holder(leaderLease());
        try (OperatorProcess stopped = leader) {
            leader = startReplica("!" + SHARD);
            assertThat(stopped.stop()).as(stopped.log()).isIn(0, 143);
        }
        assertThat(leaderLease())
                .as("the leader's Lease, taken or about to end")
                .matches(lease ->
                        !identity.equals(holder(lease)) || lease.getSpec().getLeaseDurationSeconds() == 1);
        assertThat(stateLock().getMetadata().getAnnotations().toString()).doesNotContain(identity);
        assertThat(stack.events()).anyMatch(event -> event.contains("The operator is stopping"));

        open(gate(leader, stack));
        assertFinished(stack, before);
        assertThat(stack.events()).noneMatch(event -> event.startsWith(Reasons.STATE_LOCKED));
    }

    @Test
    @Order(3)
    void aStackThatMovesToAnotherShardIsAppliedOnce() throws IOException {
        TestStack stack = applyUpToTheGate();
        String before = idOf("before");
        try (OperatorProcess other = startReplica(SHARD + "=b")) {
            Path gate = gate(leader, stack);
            TestStack downstream = stacks.inline(
                    "downstream",
                    "output \"n\" { value = 1 }",
                    "{retryInterval: 1h, interval: 1h, dependsOn: [{name: app}]}");
            downstream.await(Reasons.DEPENDENCY_NOT_READY);
            stack.label(SHARD, "b").await(Reasons.STATE_LOCKED);
            open(gate);
            stack.check();
            assertFinished(stack, before);

            assertThat(stack.events())
                    .filteredOn(event -> event.startsWith("Applying"))
                    .hasSize(1);
            assertThat(findGate(folder(other, stack))).isEmpty();
            downstream.awaitReady();
            roles.setLimit("after", 7);
            stack.check();
            assertThat(other.log()).contains("Corrected drift");
            assertThat(leader.log()).doesNotContain("Corrected drift");
        }
    }

    @Test
    @Order(4)
    void anApplyAndTheWatchesOutlastTheApiServer() {
        stacks.secret("values", Map.of("word", "old"));
        TestStack reader = stacks.inline(
                "reader",
                "variable \"word\" {}\nresource \"terraform_data\" \"a\" { input = var.word }",
                "{interval: 1h, retryInterval: 1h, varsFrom: [{secretRef: {name: values}}]}");
        long serial = reader.awaitReady().state().serial();
        TestStack stack = applyUpToTheGate();
        String before = idOf("before");
        Path gate = gate(leader, stack);

        cluster.stopApiServer();
        try {
            int logged = leader.log().length();
            open(gate);
            await().atMost(PATIENCE)
                    .pollInterval(Duration.ofSeconds(1))
                    .untilAsserted(() -> assertThat(leader.log().substring(logged))
                            .contains("is not stored yet", "Lease could not be renewed"));
            assertThat(roles.existing()).containsExactly("before");
        } finally {
            cluster.startApiServer();
        }

        // These two come while the watches are still away, and the next two after they are back.
        stacks.secret("values", Map.of("word", "new"));
        TestStack late = stacks.inline("late", "output \"n\" { value = 1 }", "interval: 1h");
        assertFinished(stack, before);
        assertThat(gate).hasContent("arrived");
        late.awaitReady();
        long next = reader.await("the changed Secret", status -> status.state().serial() > serial)
                .state()
                .serial();

        stacks.secret("values", Map.of("word", "newest"));
        reader.await("the next change of the Secret", status -> status.state().serial() > next);
        assertThat(late.edit("output \"n\" { value = 2 }")
                        .awaitReady()
                        .outputs()
                        .get("n")
                        .asInt())
                .isEqualTo(2);
        assertThat(Http.answers(leader.url() + "/healthz")).isTrue();
    }

    @Test
    @Order(5)
    void aLeaderThatSeesAnotherSavesAndExits() {
        TestStack stack = applyUpToTheGate();
        cluster.kubectl(
                        "-n",
                        OperatorProcess.NAMESPACE,
                        "patch",
                        "lease",
                        leaderLease().getMetadata().getName(),
                        "--type=merge",
                        "-p",
                        "{\"spec\":{\"holderIdentity\":\"another\",\"leaseDurationSeconds\":600}}")
                .succeeded();

        assertThat(leader.awaitExit()).as(leader.log()).isEqualTo(1);
        assertThat(stack.state().snapshot().state().objects()).hasSize(2);
        assertThat(holder(stateLock())).isNull();
        assertThat(roles.existing()).containsExactly("before");
    }

    private static OperatorProcess startReplica(String selector) {
        return OperatorProcess.start(cluster, "--leader-election", "--label-selector=" + selector);
    }

    private TestStack applyUpToTheGate() {
        TestStack stack = stacks.inline(
                "app",
                roles.of("before") + GATE + roles.block("after", "depends_on = [terraform_data.gate]"),
                Roles.SPEC);
        gate(leader, stack);
        return stack;
    }

    private void assertFinished(TestStack stack, String idBefore) {
        assertThat(stack.awaitReady().state().resources()).isEqualTo(3);
        assertThat(roles.existing()).containsExactly("after", "before");
        assertThat(idOf("before")).isEqualTo(idBefore);
        assertThat(stack.state().unresolved()).isEmpty();
    }

    /** Waits until that operator's apply has come to it. */
    private static Path gate(OperatorProcess operator, TestStack stack) {
        Path folder = folder(operator, stack);
        return await().atMost(PATIENCE)
                .pollInterval(Duration.ofMillis(300))
                .ignoreExceptions()
                .until(() -> findGate(folder), Optional::isPresent)
                .orElseThrow();
    }

    private static Optional<Path> findGate(Path folder) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.filter(file -> file.endsWith("gate")).findAny();
        }
    }

    private static Path folder(OperatorProcess operator, TestStack stack) {
        return new StackFolder(
                        operator.dataDirectory(), stack.get().getMetadata().getUid())
                .root();
    }

    private static void open(Path gate) {
        try {
            Files.createFile(gate.resolveSibling("open"));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private String idOf(String role) {
        return Roles.server().sql("select oid from pg_roles where rolname = '" + roles.name(role) + "'");
    }

    /** The oldest, since the other shard's comes later. */
    private static Lease leaderLease() {
        return cluster.client().leases().inNamespace(OperatorProcess.NAMESPACE).list().getItems().stream()
                .min(Comparator.comparing(lease -> lease.getMetadata().getCreationTimestamp()))
                .orElseThrow();
    }

    private Lease stateLock() {
        return stacks.client()
                .leases()
                .inNamespace(stacks.namespace())
                .withName("lock-tfstate-default-app")
                .require();
    }

    private static String holder(Lease lease) {
        return lease.getSpec().getHolderIdentity();
    }
}
