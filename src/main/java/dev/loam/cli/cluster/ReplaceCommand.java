package dev.loam.cli.cluster;

import dev.loam.api.Annotations;
import dev.loam.api.Stack;
import dev.loam.cli.ClusterOptions;
import dev.loam.engine.address.Addresses;
import dev.loam.engine.diagnostic.Diagnostic;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "replace",
        header = "Have a Stack replace resource instances once, under its applyPolicy.",
        footer = WaitOptions.EXIT_CODES)
public final class ReplaceCommand extends StackCommand {
    @Mixin
    WaitOptions waiting = new WaitOptions();

    @Parameters(
            index = "1..*",
            arity = "1..*",
            paramLabel = "ADDRESS",
            description = "An instance, such as 'aws_instance.web[0]'.")
    List<String> addresses = new ArrayList<>();

    @Override
    protected int run(KubernetesClient client, Stack stack) {
        String instances = addresses.stream()
                .map(Addresses::resourceInstance)
                .map(Object::toString)
                .collect(Collectors.joining(","));
        int exitCode = new RunRequest(client, stack)
                .annotate(Annotations.REPLACE, instances + "@" + Instant.now())
                .follow(waiting);
        if (exitCode == 0
                && !waiting.noWait
                && ClusterOptions.stack(client, name)
                        .status()
                        .history()
                        .equals(stack.status().history())) {
            throw Diagnostic.error(
                            "Nothing was replaced",
                            "The Stack manages no such instance, or its targets leave it out. See the instances with: "
                                    + RunRequest.commandOn(stack, "state list"))
                    .exception();
        }
        return exitCode;
    }
}
