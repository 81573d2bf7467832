package dev.loam.bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.loam.api.Stack;
import dev.loam.testing.Cleanup;
import dev.loam.testing.Command;
import dev.loam.testing.ControlPlane;
import dev.loam.testing.OperatorProcess;
import dev.loam.testing.Tools;
import io.fabric8.kubernetes.api.model.GenericKubernetesResourceBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A control plane and an operator with default settings, and one watch that sees each status as soon as a user could. */
final class Cluster implements AutoCloseable {
    static final ObjectMapper JSON = new ObjectMapper();
    static final String NAMESPACE = "default";

    private static final Duration PATIENCE = Duration.ofMinutes(30);
    private static final Duration QUIET = Duration.ofMillis(60);
    private static final String AUDIT_POLICY =
            """
            apiVersion: audit.k8s.io/v1
            kind: Policy
            omitStages: [RequestReceived]
            rules:
              - {level: None, verbs: [watch]}
              - {level: Metadata, users: ["system:serviceaccount:%s:%s"]}
            """.formatted(OperatorProcess.NAMESPACE, OperatorProcess.SERVICE_ACCOUNT);

    private final Path folder = Cleanup.folder("bench");
    private final AtomicInteger names = new AtomicInteger();
    private final ControlPlane plane;
    private final OperatorProcess operator;
    private final SharedIndexInformer<Stack> stacks;
    private volatile BiConsumer<Stack, Stack> listener = (_, _) -> {};

    Cluster(Map<String, String> environment) throws IOException {
        Files.writeString(folder.resolve("audit.yaml"), AUDIT_POLICY);
        plane = ControlPlane.startIn(
                folder, "--audit-policy-file=audit.yaml", "--audit-log-path=audit.log", "--audit-log-maxsize=4000");
        operator = OperatorProcess.startIn(folder, plane, environment);
        stacks = client().resources(Stack.class).inNamespace(NAMESPACE).inform(new ResourceEventHandler<>() {
            @Override
            public void onAdd(Stack stack) {
                wake();
            }

            @Override
            public void onUpdate(Stack before, Stack now) {
                listener.accept(before, now);
                wake();
            }

            @Override
            public void onDelete(Stack stack, boolean missed) {
                wake();
            }
        });
    }

    KubernetesClient client() {
        return plane.client();
    }

    ControlPlane plane() {
        return plane;
    }

    OperatorProcess operator() {
        return operator;
    }

    Proc process() {
        return new Proc(operator.handle().pid());
    }

    void onUpdate(BiConsumer<Stack, Stack> newListener) {
        listener = newListener;
    }

    /** @param more fields of the spec, which take the place of the workload's */
    BenchStack create(Workload workload, Servers servers, Map<String, Object> more) {
        Map<String, Object> spec = new HashMap<>(Map.of(
                "source", Map.of("inline", workload.files()),
                "vars", workload.with(servers.variables()).variables(),
                "env",
                        servers.environment().entrySet().stream()
                                .map(variable -> Map.of("name", variable.getKey(), "value", variable.getValue()))
                                .toList(),
                "interval", "24h"));
        spec.putAll(more);
        String name = workload.name() + "-" + names.incrementAndGet();
        client().resource(new GenericKubernetesResourceBuilder()
                        .withApiVersion("loam.dev/v1alpha1")
                        .withKind("Stack")
                        .withNewMetadata()
                        .withNamespace(NAMESPACE)
                        .withName(name)
                        .endMetadata()
                        .addToAdditionalProperties("spec", spec)
                        .build())
                .create();
        return new BenchStack(this, name);
    }

    /** @param wanted is given null while there is no such Stack */
    synchronized Stack await(String name, Predicate<Stack> wanted) {
        Instant deadline = Instant.now().plus(PATIENCE);
        while (true) {
            Stack stack = stacks.getStore().getByKey(NAMESPACE + "/" + name);
            if (wanted.test(stack)) {
                return stack;
            }
            if (Instant.now().isAfter(deadline) || !operator.handle().isAlive()) {
                throw new AssertionError("Waited in vain for " + name + ": " + (stack == null ? "" : stack.status())
                        + "\n" + operator.log());
            }
            try {
                wait(1000);
            } catch (InterruptedException interrupted) {
                throw new AssertionError(interrupted);
            }
        }
    }

    private synchronized void wake() {
        notifyAll();
    }

    /**
     * The operator waits for each provider itself, sandbox or not, so the kernel adds their time to its children's. What the
     * operator still does after its answer, such as compiling, counts too.
     */
    Cost measure(Servers servers, Runnable work) {
        Proc process = process();
        double own = process.ownCpu();
        double providers = process.childrenCpu();
        double served = servers.cpu();
        double wall = Cost.seconds(work);
        awaitQuiet();
        providers = process.childrenCpu() - providers;
        assertThat(providers).as("the providers' CPU time").isPositive();
        assertThat(process.family())
                .as("the operator, and the shell that cleans up after it")
                .hasSizeLessThanOrEqualTo(2);
        return new Cost(wall, process.ownCpu() - own + providers, providers, servers.cpu() - served);
    }

    void awaitQuiet() {
        double before;
        do {
            before = process().cpu();
            LockSupport.parkNanos(QUIET.toNanos());
        } while (process().cpu() - before > 0.015);
    }

    /** In MiB, of the whole operator and its providers. */
    double peak(Duration period, Runnable work) {
        try (Peak peak = new Peak(period, process()::family)) {
            work.run();
            return peak.mebibytes();
        }
    }

    /** How many requests the operator has sent, watches aside. */
    long apiCalls() {
        try (Stream<String> lines = Files.lines(folder.resolve("audit.log"))) {
            return lines.count();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** The sum of the metric's series that have this text among their labels. */
    double metric(String name, String label) {
        return operator.metrics()
                .lines()
                .filter(line -> line.matches(name + "[{ ].*") && line.contains(label))
                .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' ') + 1)))
                .sum();
    }

    List<Double> readsAndPlans() {
        return Stream.of("ReadResource", "PlanResourceChange")
                .map(call -> metric("loam_provider_call_seconds_count", '"' + call + '"'))
                .toList();
    }

    void assertReadsAndPlansSince(List<Double> earlier, int ofEach) {
        assertThat(readsAndPlans())
                .as("Read and Plan calls")
                .isEqualTo(earlier.stream().map(before -> before + ofEach).toList());
    }

    Command loam(String... arguments) {
        return Command.run(folder, Map.of("KUBECONFIG", plane.kubeconfig().toString()), Tools.loam(), arguments)
                .succeeded();
    }

    @Override
    public void close() {
        stacks.close();
        operator.stop();
        plane.close();
    }
}
