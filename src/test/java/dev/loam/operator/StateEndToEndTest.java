package dev.loam.operator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.loam.api.StackStatus;
import dev.loam.engine.address.ObjectAddress;
import dev.loam.engine.address.ResourceInstance;
import dev.loam.testing.Command;
import dev.loam.testing.ControlPlane;
import dev.loam.testing.OperatorProcess;
import dev.loam.testing.Stacks;
import dev.loam.testing.TestStack;
import dev.loam.testing.Tofu;
import dev.loam.testing.Tools;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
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
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The operator as a process that is killed and frozen. It has a control plane of its own. */
class StateEndToEndTest {
    private static final int KILLS = Integer.getInteger("loam.kills", 4);
    private static final int STACKS_PER_KILL = Integer.getInteger("loam.stacksPerKill", 2);
    private static final long SEED = Long.getLong("loam.seed", 5);
    private static final int CHAINS = 3;
    private static final int LINKS = 8;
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
    void aFrozenHolderOverwritesNothingAndItsResultIsMerged() {
        String slow = roles.name("slow");
        // The provider's CREATE ROLE waits for this transaction, which is never committed.
        CompletableFuture<?> blocker = CompletableFuture.runAsync(
                () -> Command.run(
                        Tools.PROJECT,
                        Roles.server().environment(),
                        Tools.program("psql"),
                        "-c",
                        "create role " + slow + "; select pg_sleep(600)"),
                Thread::startVirtualThread);
        String sessions = "from pg_stat_activity where query like '%" + slow + "%' and wait_event = ";
        try (OperatorProcess frozen = startOperator()) {
            awaitSql("exists (select " + sessions + "'PgSleep')");
            TestStack stack = stacks.inline("app", roles.of("first", "slow"), SPEC);
            awaitSql("exists (select " + sessions + "'transactionid')");
            await().atMost(PATIENCE).until(() -> addresses(stack).contains("postgresql_role.first"));
            frozen.signal("STOP");
            try (OperatorProcess _ = startOperator()) {
                Roles.server().sql("select pg_terminate_backend(pid) " + sessions + "'PgSleep'");
                blocker.join();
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
                Map.of("KUBE_CONFIG_PATH", cluster.kubeconfig().toString());
        Tofu.run(folder, environment, "init").succeeded();
        Tofu.run(folder, environment, "apply", "-auto-approve").succeeded();
        storeAsTerraformWould(
                Tofu.run(folder, environment, "state", "pull").succeeded().out());
        List<String> before = Stream.of("tofu", "terraform").map(this::payload).toList();

        try (OperatorProcess _ = startOperator()) {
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

    /** When the number of the round's roles passes a random mark, and a random moment more. */
    private void killWhen(OperatorProcess operator, String round, String comparison, Random random) {
        int mark = random.nextInt(1, ROLES * STACKS_PER_KILL);
        awaitSql("(select count(*) from pg_roles where starts_with(rolname, '%s')) %s %d"
                .formatted(roles.name(round), comparison, mark));
        LockSupport.parkNanos(random.nextLong(Duration.ofMillis(30).toNanos()));
        operator.kill();
        count("kills", 1);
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

    /** @param waitOut let the dead holder's locks expire in real time, where otherwise they are backdated */
    private void restart(OperatorProcess operator, List<TestStack> running, boolean waitOut) {
        Instant died = Instant.now();
        Map<TestStack, String> locks = new HashMap<>();
        running.forEach(stack -> holder(stack).ifPresent(holder -> locks.put(stack, holder)));
        count("runs cut off", locks.size());
        if (!waitOut) {
            locks.keySet()
                    .forEach(stack -> cluster.kubectl(
                                    "-n",
                                    stacks.namespace(),
                                    "patch",
                                    "lease",
                                    lease(stack),
                                    "--type=merge",
                                    "-p",
                                    "{\"spec\":{\"renewTime\":\"2020-01-01T00:00:00.000000Z\"}}")
                            .succeeded());
        }
        operator.restart();
        // On a busy machine, the operator's start alone may take longer than the lock lasts.
        Duration left =
                Collections.max(List.of(Duration.between(Instant.now(), died.plusSeconds(30)), Duration.ofSeconds(25)));
        await().atMost(left)
                .pollInterval(Duration.ofMillis(500))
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
        await().atMost(PATIENCE).pollInterval(Duration.ofMillis(500)).until(() -> stack.get() == null || isHeld(stack));
        if (stack.get() != null) {
            // A kill during the last deletes leaves a state all of whose objects are gone.
            assertThat(TestStack.risks(stack.status())).containsExactly("PointsElsewhere");
            count("destroys held", 1);
            stack.approve();
            stack.awaitGone();
        }
        assertThat(existing(stack.name() + "_")).isEmpty();
        assertThat(cluster.kubectl("-n", stacks.namespace(), "get", "secrets,leases", "-o=name")
                        .succeeded()
                        .out())
                .doesNotContain(stack.name());
    }

    private static boolean isHeld(TestStack stack) {
        return Optional.ofNullable(stack.get())
                .filter(found -> TestStack.reason(found.status()).equals("ApprovalRequired"))
                .isPresent();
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
