package dev.loam.cli.cluster;

import dev.loam.api.Annotations;
import dev.loam.api.Stack;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Instant;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "reconcile", header = "Run a Stack now, and follow its progress.", footer = WaitOptions.EXIT_CODES)
public final class ReconcileCommand extends StackCommand {
    @Mixin
    WaitOptions waiting = new WaitOptions();

    @Option(names = "--upgrade", description = "Choose provider and module versions afresh.")
    boolean upgrade;

    @Override
    protected int run(KubernetesClient client, Stack stack) {
        RunRequest request = new RunRequest(client, stack);
        if (upgrade) {
            request.annotate(Annotations.UPGRADE, Instant.now().toString());
        }
        return request.follow(waiting);
    }
}
