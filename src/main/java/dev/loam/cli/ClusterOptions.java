package dev.loam.cli;

import dev.loam.api.Stack;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.kube.ApiFailures;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Chooses a cluster and a namespace as kubectl does. */
public final class ClusterOptions {
    @Option(
            names = {"-n", "--namespace"},
            paramLabel = "NAME",
            description = "The Stack's namespace. Default: that of the context.")
    @Nullable
    String namespace;

    @Option(names = "--context", paramLabel = "NAME", description = "The kubeconfig context to use.")
    @Nullable
    String context;

    @Option(
            names = "--kubeconfig",
            paramLabel = "FILE",
            description = "The kubeconfig file. Default: KUBECONFIG, or ~/.kube/config.")
    @Nullable
    Path kubeconfig;

    /** Its {@code getNamespace()} is the chosen one. The caller closes it. */
    public KubernetesClient connect() {
        System.setProperty("user.home", UserEnvironment.home().toString());
        if (kubeconfig != null) {
            System.setProperty(Config.KUBERNETES_KUBECONFIG_FILE, kubeconfig.toString());
            System.setProperty(Config.KUBERNETES_AUTH_TRYSERVICEACCOUNT_SYSTEM_PROPERTY, "false");
        }
        Config config = Config.autoConfigure(context);
        Optional<String> chosen =
                Optional.ofNullable(config.getCurrentContext()).map(named -> named.getName());
        if (context != null && !chosen.equals(Optional.of(context))) {
            throw Diagnostic.error("No such context", "The kubeconfig has no context \"" + context + "\".")
                    .exception();
        }
        if (chosen.isEmpty()
                && (kubeconfig != null
                        || UserEnvironment.get("KUBERNETES_SERVICE_HOST").isEmpty())) {
            throw Diagnostic.error(
                            "No cluster is chosen",
                            "Found no kubeconfig with a current context. Set KUBECONFIG, or pass --kubeconfig or --context.")
                    .exception();
        }
        config.setNamespace(
                namespace != null ? namespace : Objects.requireNonNullElse(config.getNamespace(), "default"));
        config.setRequestRetryBackoffLimit(3);
        return new KubernetesClientBuilder().withConfig(config).build();
    }

    /** The Stack of that name in the client's namespace, or an error that says where it was looked for. */
    public static Stack stack(KubernetesClient client, String name) {
        Stack stack = name.matches("[a-z0-9][a-z0-9.-]*")
                ? client.resources(Stack.class).withName(name).get()
                : null;
        if (stack == null) {
            throw Diagnostic.error(
                            "No such Stack",
                            "Namespace \"%s\" has no Stack \"%s\". 'kubectl get stacks -A' lists them all."
                                    .formatted(client.getNamespace(), name))
                    .exception();
        }
        return stack;
    }

    static Diagnostic describe(KubernetesClientException failure) {
        return Diagnostic.error(
                failure.getStatus() == null ? "The cluster cannot be reached" : "The cluster refused the request",
                ApiFailures.reason(failure));
    }
}
