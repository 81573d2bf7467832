package dev.loam.cli;

import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.operator.OperatorMain;
import dev.loam.operator.OperatorSettings;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = OperatorCommand.NAME,
        header = "Run the controller, against the usual kubeconfig or the Pod's identity.",
        footer = "%nEach option is also a variable: --watch-namespaces is LOAM_WATCH_NAMESPACES.")
final class OperatorCommand implements Runnable {
    static final String NAME = "operator";

    @Mixin
    EngineOptions engine = new EngineOptions();

    @Option(
            names = "--http",
            paramLabel = "HOST:PORT",
            description =
                    "Where to serve /healthz, /readyz and /metrics. Default: " + OperatorSettings.DEFAULT_HTTP + ".")
    String http = OperatorSettings.DEFAULT_HTTP;

    @Option(
            names = "--operator-namespace",
            paramLabel = "NAME",
            description =
                    "Where the leader's Lease and rescued states go. Default: the namespace of the operator's identity.")
    String namespace = "";

    @Option(
            names = "--watch-namespaces",
            paramLabel = "NAME",
            split = ",",
            description = "Run only the Stacks of these namespaces. Default: all.")
    List<String> watchedNamespaces = new ArrayList<>();

    @Option(
            names = "--label-selector",
            paramLabel = "SELECTOR",
            description = "Run only the Stacks that match, such as sharding.fluxcd.io/key=a.")
    String labelSelector = "";

    @Option(
            names = "--leader-election",
            arity = "0..1",
            fallbackValue = "true",
            paramLabel = "BOOL",
            description = "Work only while holding a Lease, so that replicas can stand by. Default: false.")
    boolean leaderElection;

    @Option(
            names = "--workers",
            paramLabel = "N",
            converter = EngineOptions.Positive.class,
            description = "How many routine checks run at once. Default: " + OperatorSettings.DEFAULT_WORKERS + ".")
    int workers = OperatorSettings.DEFAULT_WORKERS;

    @Option(
            names = "--sandbox",
            arity = "0..1",
            fallbackValue = "true",
            paramLabel = "BOOL",
            description =
                    "Confine providers and commands. With false, any Stack can take the operator's identity. Default: true.")
    boolean sandbox = true;

    @Option(
            names = "--always-mutual-tls",
            arity = "0..1",
            fallbackValue = "true",
            paramLabel = "BOOL",
            description = "Use mutual TLS with providers even where the sandbox guards their sockets. Default: false.")
    boolean alwaysMutualTls;

    @Option(
            names = "--allowed-providers",
            paramLabel = "ADDRESS",
            split = ",",
            description = "The providers that may run, such as hashicorp/aws or hashicorp/*. Default: all.")
    List<String> allowedProviders = new ArrayList<>();

    @Option(
            names = "--local-exec",
            arity = "0..1",
            fallbackValue = "true",
            paramLabel = "BOOL",
            description = "Allow local-exec provisioners. Default: true.")
    boolean localExec = true;

    @Override
    public void run() {
        System.exit(OperatorMain.run(settings()));
    }

    OperatorSettings settings() {
        if (!http.matches(".*:[0-9]{1,5}")) {
            throw Diagnostic.error(
                            "Invalid --http or LOAM_HTTP",
                            "\"" + http + "\" is not HOST:PORT, such as " + OperatorSettings.DEFAULT_HTTP + ".")
                    .exception();
        }
        return new OperatorSettings(
                engine.dataDirectory(),
                engine.limits(),
                engine.providerMirror(),
                http,
                Optional.of(namespace).filter(name -> !name.isBlank()),
                Set.copyOf(words(watchedNamespaces)),
                Optional.of(labelSelector).filter(selector -> !selector.isBlank()),
                leaderElection,
                workers,
                engine.parallelism,
                sandbox,
                alwaysMutualTls,
                words(allowedProviders),
                localExec);
    }

    private static List<String> words(List<String> given) {
        return given.stream().map(String::strip).filter(word -> !word.isEmpty()).toList();
    }
}
