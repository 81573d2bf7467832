package dev.loam.cli.cluster;

import dev.loam.api.Stack;
import io.fabric8.kubernetes.client.KubernetesClient;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "resume",
        header = "Let a suspended Stack run again, and follow its first run.",
        footer = WaitOptions.EXIT_CODES)
public final class ResumeCommand extends StackCommand {
    @Mixin
    WaitOptions waiting = new WaitOptions();

    @Override
    protected int run(KubernetesClient client, Stack stack) {
        return new RunRequest(client, stack).suspend(false).follow(waiting);
    }
}
