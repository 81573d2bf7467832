package dev.loam.cli.cluster;

import dev.loam.api.Stack;
import dev.loam.cli.ClusterOptions;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.concurrent.Callable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** A command on one Stack in a cluster. */
public abstract class StackCommand implements Callable<Integer> {
    @Mixin
    ClusterOptions cluster = new ClusterOptions();

    @Parameters(index = "0", paramLabel = "NAME", description = "The Stack's name.")
    String name = "";

    /** Returns the exit code. */
    protected abstract int run(KubernetesClient client, Stack stack);

    @Override
    public final Integer call() {
        try (KubernetesClient client = cluster.connect()) {
            return run(client, ClusterOptions.stack(client, name));
        }
    }
}
