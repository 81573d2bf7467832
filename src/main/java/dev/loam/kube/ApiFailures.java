package dev.loam.kube;

import dev.loam.engine.install.InstallException;
import io.fabric8.kubernetes.client.KubernetesClientException;

/** Failed calls to the API server, for people. */
public final class ApiFailures {
    private ApiFailures() {}

    /** The client's own message repeats the server's three times, within a dump of the whole answer. */
    public static String reason(Exception failure) {
        return failure instanceof KubernetesClientException refusal
                        && refusal.getStatus() != null
                        && refusal.getStatus().getMessage() != null
                ? refusal.getStatus().getMessage()
                : InstallException.reason(failure);
    }
}
