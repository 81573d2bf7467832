package dev.loam.operator;

import dev.loam.kube.ApiFailures;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** An operator that starts with the cluster, or on a busy one, waits for the API server. Only a refusal ends it. */
final class FirstContact {
    private static final Logger LOG = LoggerFactory.getLogger(FirstContact.class);
    private static final Duration PAUSE = Duration.ofSeconds(2);

    private FirstContact() {}

    /** Repeats the calls until they succeed. False if the server refuses them, or the operator stops first. */
    static boolean make(Runnable calls, BooleanSupplier isStopping) {
        while (!isStopping.getAsBoolean()) {
            try {
                calls.run();
                return true;
            } catch (KubernetesClientException failure) {
                Optional<String> cure = cure(failure.getCode());
                if (cure.isPresent()) {
                    LOG.error("The operator cannot start. {} {}", cure.get(), ApiFailures.reason(failure));
                    return false;
                }
                LOG.warn("The API server does not answer; trying again. {}", ApiFailures.reason(failure));
                LockSupport.parkNanos(PAUSE.toNanos());
            }
        }
        return false;
    }

    private static Optional<String> cure(int status) {
        return switch (status) {
            case 400 -> Optional.of("Check --label-selector.");
            case 401, 403 -> Optional.of("Check its identity and roles, --watch-namespaces and --operator-namespace.");
            case 404 -> Optional.of("Install the Stack's CRD: kubectl apply --server-side -k crds.");
            default -> Optional.empty();
        };
    }
}
