package dev.loam.operator;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.RequestConfigBuilder;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderCallbacks;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderElectionConfig;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderElectionConfigBuilder;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderElector;
import io.fabric8.kubernetes.client.extended.leaderelection.resourcelock.LeaseLock;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One process's part in the election of a leader. The SDK's own election calls {@code System.exit} from within the
 * shutdown, which then never ends.
 *
 * <p>A leader that cannot reach the API server stays on until it sees another. It can change nothing without a state's
 * lock, and stopping would cut off the changes under way.
 */
final class Leadership {
    private static final Logger LOG = LoggerFactory.getLogger(Leadership.class);

    /** Not a virtual thread, which a busy apply could keep waiting. */
    private final Executor executor = Executors.newSingleThreadExecutor(
            Thread.ofPlatform().daemon().name("leadership").factory());

    private final KubernetesClient client;
    private final LeaderElectionConfig election;
    private final Runnable exit;
    private final AtomicBoolean hasLed = new AtomicBoolean();
    private final AtomicBoolean isOver = new AtomicBoolean();
    private volatile CompletableFuture<?> term = new CompletableFuture<>();

    /**
     * @param work is started once, when this process first leads
     * @param exit is called when another has taken over, and must not wait
     */
    Leadership(KubernetesClient client, String namespace, String lease, String identity, Runnable work, Runnable exit) {
        // The election has its own retries.
        this.client = client.newClient(
                        new RequestConfigBuilder(client.getConfiguration().getRequestConfig())
                                .withRequestRetryBackoffLimit(0)
                                .build())
                .adapt(KubernetesClient.class);
        this.exit = exit;
        election = new LeaderElectionConfigBuilder()
                .withName(lease)
                .withLock(new LeaseLock(namespace, lease, identity))
                .withLeaseDuration(Duration.ofSeconds(15))
                .withRenewDeadline(Duration.ofSeconds(10))
                .withRetryPeriod(Duration.ofSeconds(2))
                .withLeaderCallbacks(new LeaderCallbacks(() -> lead(work), () -> {}, this::sawLeader))
                .build();
    }

    /** Throws if the Lease may not be read, so that a process without the right does not pass for a standby. */
    void checkAccess() {
        election.getLock().get(client);
    }

    void start() {
        campaign();
    }

    /** Frees the Lease, so that the next leader need not wait for it to expire. */
    synchronized void resign() {
        isOver.set(true);
        term.cancel(false);
        try {
            new LeaderElector(client, election, executor).release();
        } catch (KubernetesClientException failure) {
            LOG.warn("The leader's Lease is left to expire: {}", failure.getMessage());
        }
    }

    private synchronized void campaign() {
        if (isOver.get()) {
            return;
        }
        term = new LeaderElector(client, election, executor).start();
        var _ = term.whenCompleteAsync(
                (_, _) -> {
                    if (!isOver.get()) {
                        LOG.warn("The leader's Lease could not be renewed; trying again.");
                        campaign();
                    }
                },
                Thread::startVirtualThread);
    }

    private void lead(Runnable work) {
        if (hasLed.getAndSet(true)) {
            return;
        }
        LOG.info("This process leads, as {}.", election.getLock().identity());
        Thread.ofVirtual()
                .uncaughtExceptionHandler((_, failure) -> {
                    LOG.error("The controller could not be started.", failure);
                    exit.run();
                })
                .start(work);
    }

    private void sawLeader(@Nullable String leader) {
        boolean isAnother = leader != null
                && !leader.isEmpty()
                && !leader.equals(election.getLock().identity());
        if (isAnother && hasLed.get() && !isOver.getAndSet(true)) {
            LOG.warn("{} has taken over as the leader, so this process stops.", leader);
            Thread.startVirtualThread(() -> term.cancel(false));
            exit.run();
        }
    }
}
