package dev.loam.operator;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.micrometer.core.instrument.MeterRegistry;

/** Puts the operator's parts together, and starts and stops them. */
final class LoamOperator {
    private volatile boolean running;

    @SuppressWarnings("UnusedVariable")
    LoamOperator(OperatorSettings settings, KubernetesClient client, MeterRegistry meters) {}

    void start() {
        running = true;
    }

    void stop() {
        running = false;
    }

    boolean isLive() {
        return true;
    }

    boolean isReady() {
        return running;
    }
}
