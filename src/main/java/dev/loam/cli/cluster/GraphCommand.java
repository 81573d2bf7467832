package dev.loam.cli.cluster;

import dev.loam.api.Stack;
import dev.loam.cli.Terminal;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.kube.HeldPlan;
import io.fabric8.kubernetes.client.KubernetesClient;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "graph", header = "Draw a Stack's resources, coloured by what its held plan does to them.")
public final class GraphCommand extends StackCommand {
    enum Format {
        MERMAID,
        DOT
    }

    @Option(names = "--format", paramLabel = "mermaid|dot", description = "The diagram's language. Default: mermaid.")
    Format format = Format.MERMAID;

    @Override
    protected int run(KubernetesClient client, Stack stack) {
        HeldPlan.Graph graph = HeldPlan.graph(client, stack)
                .orElseThrow(() -> Diagnostic.error(
                                "Nothing to draw",
                                "The Stack has neither a held plan nor a state. " + RunWatch.describe(stack.status()))
                        .exception());
        (format == Format.DOT ? graph.dot() : graph.mermaid()).lines().forEach(Terminal::say);
        return 0;
    }
}
