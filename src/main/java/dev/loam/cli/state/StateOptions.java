package dev.loam.cli.state;

import dev.loam.cli.ClusterOptions;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Finds the state that a name means: the Stack's, or, if there is no such Stack, the one with that suffix. */
final class StateOptions {
    @Mixin
    ClusterOptions cluster = new ClusterOptions();

    @Option(
            names = "--workspace",
            paramLabel = "NAME",
            description = "For a state without a Stack: its workspace. Default: default.")
    String workspace = "default";

    @Option(
            names = "--passphrase-secret",
            paramLabel = "NAME",
            description = "For an encrypted state without a Stack: the Secret with its passphrase.")
    @Nullable
    String passphraseSecret;

    void with(String name, Consumer<NamedState> action) {
        try (KubernetesClient client = cluster.connect()) {
            action.accept(new ClusterStates(client, Optional.ofNullable(passphraseSecret)).named(name, workspace));
        }
    }
}
