package dev.loam.operator.run;

import dev.loam.engine.run.Engine;
import dev.loam.kube.source.StackSources;
import dev.loam.kube.state.StateStores;
import dev.loam.operator.report.Metrics;
import dev.loam.operator.schedule.MemoryBudget;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.nio.file.Path;
import java.util.function.BiFunction;

/**
 * What all runs share.
 *
 * @param objectVersions the resource version of a Secret as last seen, by namespace and name; empty if there is none
 */
public record Services(
        KubernetesClient client,
        Engine engine,
        StackSources sources,
        StateStores states,
        Metrics metrics,
        MemoryBudget memory,
        BiFunction<String, String, String> objectVersions,
        Path dataDirectory,
        int parallelism) {}
