package dev.loam.operator;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.runtime.Quarkus;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.Produces;
import jakarta.inject.Singleton;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.Liveness;
import org.eclipse.microprofile.health.Readiness;

/** The only bean: it ties the operator to Quarkus's start, stop and probes. */
@Singleton
public class Lifecycle {
    private final KubernetesClient client = new KubernetesClientBuilder().build();
    private final LoamOperator operator;

    public Lifecycle(MeterRegistry meters) {
        operator = new LoamOperator(OperatorMain.settings(), client, meters, () -> Quarkus.asyncExit(1));
    }

    public void start(@Observes StartupEvent event) {
        operator.start();
    }

    public void stop(@Observes ShutdownEvent event) {
        operator.stop();
        client.close();
    }

    @Produces
    @Liveness
    public HealthCheck live() {
        return () ->
                HealthCheckResponse.named("watches").status(operator.isLive()).build();
    }

    @Produces
    @Readiness
    public HealthCheck ready() {
        return () ->
                HealthCheckResponse.named("operator").status(operator.isReady()).build();
    }
}
