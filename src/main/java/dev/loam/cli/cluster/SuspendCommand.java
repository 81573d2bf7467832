package dev.loam.cli.cluster;

import dev.loam.api.Stack;
import dev.loam.cli.Terminal;
import io.fabric8.kubernetes.client.KubernetesClient;
import picocli.CommandLine.Command;

@Command(name = "suspend", header = "Start no more runs of a Stack.")
public final class SuspendCommand extends StackCommand {
    @Override
    protected int run(KubernetesClient client, Stack stack) {
        new RunRequest(client, stack).suspend(true).send();
        Terminal.say(stack.name() + " is suspended.");
        return 0;
    }
}
