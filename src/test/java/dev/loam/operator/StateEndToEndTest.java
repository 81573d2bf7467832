package dev.loam.operator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.loam.api.Reasons;
import dev.loam.api.StackStatus;
import dev.loam.engine.address.ObjectAddress;
import dev.loam.engine.address.ResourceInstance;
import dev.loam.testing.Command;
import dev.loam.testing.ControlPlane;
import dev.loam.testing.OperatorProcess;
import dev.loam.testing.Stacks;
import dev.loam.testing.TestStack;
import dev.loam.testing.Tools;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The operator as a process that is killed and frozen. It has a control plane of its own. */
class StateEndToEndTest {
    private static final int KILLS = Integer.getInteger("loam.kills", 4);
    private static final int STACKS_PER_KILL = Integer.getInteger("loam.stacksPerKill", 2);
    private static final long SEED = Long.getLong("loam.seed", 5);
    private static final int CHAINS = 3;
    private static final int LINKS = Integer.getInteger("loam.links", 8);
    private static final int ROLES = CHAINS * LINKS;
    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final String SPEC = Roles.SPEC + "deletionPolicy: Destroy\nretryInterval: 2s\n";

    private static ControlPlane cluster;

    private final Stacks stacks = Stacks.on(cluster);
    private final Roles roles = Roles.connect(stacks);
    private final Map<String, Integer> tally = new TreeMap<>();

    @BeforeAll
    static void startCluster() {
        cluster = ControlPlane.start();
    }

    @AfterAll
    static void stopCluster() {
        cluster.close();
    }

    @Test
    void afterAKillEachObjectIsInTheStateOrNamedAndNoneIsMadeTwice() {
        Random random = new Random(SEED);
        try (OperatorProcess operator = startOperator()) {
            for (int kill = 0; kill < KILLS; kill += 2) {
                String round = "k" + kill + "s";
                List<TestStack> running = IntStream.range(0, STACKS_PER_KILL)
                        .mapToObj(index -> stacks.inline(round + index, chains(round + index), SPEC))
                        .toList();
                killWhen(operator, round, ">=", random);
                Map<TestStack, Map<String, String>> recorded =
                        running.stream().collect(Collectors.toMap(stack -> stack, this::checkNothingIsHidden));
                restart(operator, running, kill == 0);
                running.forEach(stack -> finishApply(stack, recorded.get(stack)));

                running.forEach(TestStack::delete);
                killWhen(operator, round, "<=", random);
                running.forEach(this::checkNothingIsHidden);
                restart(operator, running, false);
                running.forEach(this::finishDestroy);
            }
        }
        System.out.println("Seed " + SEED + ": " + tally);
        assertThat(tally).containsKey("runs cut off");
    }

    @Test
    void aRestartedOperatorFreesASuspendedStacksLockAndEndsADestroyWithoutThePassphrasesSecret() {
        stacks.secret("key", Map.of("passphrase", "sixteen characters or more"));
        try (OperatorProcess operator = startOperator()) {
            TestStack pruned = stacks.inline(
                    "pruned", roles.of("a", "b", "c"), SPEC + "state: {encryption: {secretRef: {name: key}}}");
            pruned.awaitReady();
            Blocker blocker = new Blocker("drop role %s, %s, %s; create role %s"
                    .formatted(roles.name("a"), roles.name("b"), roles.name("c"), roles.name("slow")));
            TestStack paused = stacks.inline("paused", roles.of("slow"), SPEC);
            await().atMost(PATIENCE).until(() -> !paused.state().unresolved().isEmpty());
            stacks.deleteSecret("key");
            pruned.delete().await("its deletes", status -> status.progress() != null);
            paused.patch("suspend: true");

            operator.kill();
            blocker.end();
            // As if the three deletes had got through.
            roles.drop("a", "b", "c");
            assertThat(holder(paused)).isPresent();
            restart(operator, List.of(paused, pruned), true);

            pruned.awaitGone();
            assertThat(holder(paused)).isEmpty();
            assertThat(stacks.client()
                            .secrets()
                            .inAnyNamespace()
                            .withLabel("loam.dev/part", "spare")
                            .list()
                            .getItems())
                    .isEmpty();
        }
    }

    @Test
    void aProviderThatCrashesLeavesItsResultsStoredItsCreateNamedAndTheLockFree() {
        Blocker blocker = new Blocker("create role " + roles.name("slow"));
        try (OperatorProcess operator = startOperator()) {
            TestStack stack = stacks.inline("crashed", roles.of("first", "slow"), Roles.SPEC + "retryInterval: 5m");
            awaitSql("exists (select " + sessions("transactionid") + ")");
            await().atMost(PATIENCE).until(() -> addresses(stack).contains("postgresql_role.first"));

            operator.handle()
                    .descendants()
                    .filter(child -> child.info().command().orElse("").contains("provider-postgresql"))
                    .forEach(ProcessHandle::destroyForcibly);

            assertThat(stack.await(Reasons.APPLY_FAILED).state().resources()).isOne();
            assertThat(stack.state().unresolved())
                    .map(ResourceInstance::toString)
                    .containsExactly("postgresql_role.slow");
            assertThat(holder(stack)).isEmpty();
        } finally {
            blocker.end();
        }
    }

    @Test
    void aFrozenHolderOverwritesNothingAndItsResultIsMerged() {
        Blocker blocker = new Blocker("create role " + roles.name("slow"));
        try (OperatorProcess frozen = startOperator()) {
            TestStack stack = stacks.inline("app", roles.of("first", "slow"), SPEC);
            awaitSql("exists (select " + sessions("transactionid") + ")");
            await().atMost(PATIENCE).until(() -> addresses(stack).contains("postgresql_role.first"));
            frozen.signal("STOP");
            try (OperatorProcess _ = startOperator()) {
                blocker.end();
                stack.patch("targets: [postgresql_role.other]")
                        .edit(roles.of("first", "slow", "other"))
                        .awaitReady();
            } finally {
                frozen.signal("CONT");
            }
            Map<String, String> made = existing("");

            stack.patch("targets: null").awaitReady();
            assertThat(addresses(stack))
                    .containsOnly("postgresql_role.first", "postgresql_role.slow", "postgresql_role.other");
            assertThat(existing("")).hasSize(3).isEqualTo(made);
            assertThat(stack.state()).matches(state -> state.unresolved().isEmpty() && !state.recoveryWaits());
        }
    }

    /** A transaction that is never committed, for which the provider's changes to the same roles wait. */
    private final class Blocker {
        private final CompletableFuture<?> session;

        Blocker(String statements) {
            session = CompletableFuture.runAsync(
                    () -> Command.run(
                            Tools.PROJECT,
                            Roles.server().environment(),
                            Tools.program("psql"),
                            "-c",
                            statements + "; select pg_sleep(600)"),
                    Thread::startVirtualThread);
            awaitSql("exists (select " + sessions("PgSleep") + ")");
        }

        void end() {
            Roles.server().sql("select pg_terminate_backend(pid) " + sessions("PgSleep"));
            session.join();
        }
    }

    private String sessions(String waitingFor) {
        return "from pg_stat_activity where query like '%%%s%%' and wait_event = '%s'"
                .formatted(roles.name("slow"), waitingFor);
    }

    private OperatorProcess startOperator() {
        return OperatorProcess.start(cluster, "--watch-namespaces=" + stacks.namespace());
    }

    private String chains(String stack) {
        return Roles.PROVIDER
                + IntStream.range(0, ROLES)
                        .mapToObj(index -> roles.block(
                                stack + "_" + index,
                                "skip_reassign_owned = true\n"
                                        + (index < CHAINS
                                                ? ""
                                                : "depends_on = [postgresql_role.%s_%d]"
                                                        .formatted(stack, index - CHAINS))))
                        .collect(Collectors.joining());
    }

    /** When the number of the round's roles passes a random mark, and a random moment more. A run's two ends get extra weight. */
    private void killWhen(OperatorProcess operator, String round, String comparison, Random random) {
        int all = ROLES * STACKS_PER_KILL;
        int mark = Math.clamp(
                random.nextInt(-all / 12, all + all / 12 + 1),
                comparison.equals(">=") ? 1 : 0,
                comparison.equals(">=") ? all : all - 1);
        awaitSql("(select count(*) from pg_roles where starts_with(rolname, '%s')) %s %d"
                .formatted(roles.name(round), comparison, mark));
        LockSupport.parkNanos(random.nextLong(Duration.ofMillis(30).toNanos()));
        operator.kill();
        count("kills", 1);
        System.out.println("Kill " + tally.get("kills") + " at " + comparison + " " + mark + " roles");
    }

    /** Gives the ids of the roles that the state has. */
    private Map<String, String> checkNothingIsHidden(TestStack stack) {
        Map<String, String> existing = existing(stack.name() + "_");
        if (stack.get() == null) {
            assertThat(existing).isEmpty();
            return existing;
        }
        Set<String> named = stack.state().unresolved().stream()
                .map(ResourceInstance::toString)
                .collect(Collectors.toSet());
        Set<String> recorded = addresses(stack);
        assertThat(existing.keySet())
                .as("the roles of %s", stack.name())
                .allMatch(address -> recorded.contains(address) || named.contains(address));
        assertThat(named).hasSizeLessThanOrEqualTo(CHAINS);
        count("creates left noted", named.size());
        existing.keySet().retainAll(recorded);
        return existing;
    }

    /** @param waitOut let the dead holder's locks expire in real time, where otherwise their duration is cut to a second */
    private void restart(OperatorProcess operator, List<TestStack> running, boolean waitOut) {
        Instant died = Instant.now();
        Map<TestStack, String> locks = new HashMap<>();
        running.forEach(stack -> holder(stack).ifPresent(holder -> locks.put(stack, holder)));
        count("runs cut off", locks.size());
        if (!waitOut) {
            locks.keySet()
                    .forEach(stack -> stacks.client()
                            .leases()
                            .inNamespace(stacks.namespace())
                            .withName(lease(stack))
                            .edit(lease -> lease.edit()
                                    .editSpec()
                                    .withLeaseDurationSeconds(1)
                                    .endSpec()
                                    .build()));
        }
        operator.restart();
        // On a busy machine, the operator's start alone may take longer than the lock lasts.
        Duration left =
                Collections.max(List.of(Duration.between(Instant.now(), died.plusSeconds(30)), Duration.ofSeconds(25)));
        await().atMost(left)
                .pollInterval(Duration.ofMillis(200))
                .until(() -> locks.entrySet().stream()
                        .noneMatch(lock -> holder(lock.getKey()).equals(Optional.of(lock.getValue()))));
    }

    private void finishApply(TestStack stack, Map<String, String> recordedBefore) {
        StackStatus status = stack.await(
                "its end",
                now -> Set.of("Applied", "UpToDate", "ApprovalRequired", "ApplyFailed")
                        .contains(TestStack.reason(now)));
        assertThat(TestStack.reason(status)).as(TestStack.message(status)).isNotEqualTo("ApplyFailed");
        if (TestStack.reason(status).equals("ApprovalRequired")) {
            Set<String> unrecorded = new HashSet<>(existing(stack.name() + "_").keySet());
            unrecorded.removeAll(addresses(stack));
            assertThat(status.plan().risks()).map(StackStatus.Risk::address).hasSameElementsAs(unrecorded);
            count("unrecorded objects held", unrecorded.size());
            roles.drop(unrecorded.stream()
                    .map(address -> address.substring("postgresql_role.".length()))
                    .toArray(String[]::new));
            stack.check();
            stack.awaitReady();
        }
        Map<String, String> existing = existing(stack.name() + "_");
        assertThat(existing.keySet()).hasSize(ROLES).isEqualTo(addresses(stack));
        assertThat(existing.entrySet()).containsAll(recordedBefore.entrySet());
        assertThat(stack.state().unresolved()).isEmpty();
    }

    private void finishDestroy(TestStack stack) {
        stack.awaitGone();
        assertThat(existing(stack.name() + "_")).isEmpty();
        assertThat(Stream.of(stacks.client().secrets(), stacks.client().leases())
                        .flatMap(kind -> kind.inNamespace(stacks.namespace()).list().getItems().stream()))
                .noneMatch(object -> object.getMetadata().getName().contains(stack.name()));
    }

    /** Each role's id in the server, by its address. */
    private Map<String, String> existing(String start) {
        return Roles.server()
                .sql("select rolname, oid from pg_roles where starts_with(rolname, '%s')".formatted(roles.name(start)))
                .lines()
                .map(row -> row.substring(roles.name("").length()).split("\\|"))
                .collect(Collectors.toMap(row -> "postgresql_role." + row[0], row -> row[1]));
    }

    private static Set<String> addresses(TestStack stack) {
        return stack.state().snapshot().state().objects().keySet().stream()
                .map(ObjectAddress::toString)
                .collect(Collectors.toSet());
    }

    private Optional<String> holder(TestStack stack) {
        return Optional.ofNullable(stacks.client()
                        .leases()
                        .inNamespace(stacks.namespace())
                        .withName(lease(stack))
                        .get())
                .map(Lease::getSpec)
                .map(spec -> spec.getHolderIdentity());
    }

    private static String lease(TestStack stack) {
        return "lock-tfstate-default-" + stack.name();
    }

    /** The server does the waiting, so that it ends within moments. */
    private static void awaitSql(String condition) {
        Roles.server()
                .sql(
                        "set statement_timeout = '2min'; do $$ begin while not (%s) loop perform pg_sleep(0.005), pg_stat_clear_snapshot(); end loop; end $$"
                                .formatted(condition));
    }

    private void count(String what, int more) {
        if (more > 0) {
            tally.merge(what, more, Integer::sum);
        }
    }
}
