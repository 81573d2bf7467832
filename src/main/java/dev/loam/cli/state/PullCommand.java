package dev.loam.cli.state;

import dev.loam.cli.Terminal;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.DiagnosticException;
import dev.loam.engine.diagnostic.Diagnostics;
import dev.loam.engine.state.Snapshot;
import dev.loam.engine.state.StateFormat;
import dev.loam.kube.state.StoredState;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "pull", description = "Print the state as JSON, decrypted, or back up all states.")
final class PullCommand implements Runnable {
    @Mixin
    StateOptions options = new StateOptions();

    @Parameters(arity = "0..1", paramLabel = "NAME", description = OneStateCommand.NAME_HELP)
    @Nullable
    String name;

    @Option(names = "--serial", paramLabel = "N", description = "Print this snapshot from the history.")
    @Nullable
    Long serial;

    @Option(names = "--all", description = "Save each state of the namespace to FOLDER/NAMESPACE/OBJECT.tfstate.")
    boolean all;

    @Option(
            names = {"-A", "--all-namespaces"},
            description = "Like --all, in every namespace.")
    boolean allNamespaces;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FOLDER",
            description = "Where --all saves. Default: loam-states.")
    @Nullable
    Path output;

    @Override
    public void run() {
        boolean backsUp = all || allNamespaces;
        if (backsUp && name == null && serial == null) {
            backUp(Objects.requireNonNullElse(output, Path.of("loam-states")));
        } else if (!backsUp && name != null && output == null) {
            options.with(
                    name,
                    state -> print(
                            serial == null
                                    ? state.read().snapshot()
                                    : state.store().repair().read(HistoryCommand.entry(state, serial))));
        } else {
            throw Diagnostic.error(
                            "Invalid arguments",
                            "Give either a NAME, perhaps with --serial, or --all, perhaps with --output.")
                    .exception();
        }
    }

    static void print(Snapshot snapshot) {
        StateFormat.export(snapshot, piece -> Terminal.OUT.print(new String(piece, StandardCharsets.UTF_8)));
    }

    /** One that fails does not keep the others from being saved. */
    private void backUp(Path folder) {
        Diagnostics diagnostics = new Diagnostics();
        int saved = 0;
        try (KubernetesClient client = options.cluster.connect()) {
            for (var entry : new ClusterStates(client, Optional.ofNullable(options.passphraseSecret))
                    .all(allNamespaces)
                    .entrySet()) {
                try {
                    saved += save(entry.getValue().get(), folder.resolve(entry.getKey() + ".tfstate")) ? 1 : 0;
                } catch (DiagnosticException failure) {
                    diagnostics.addAll(failure.map(diagnostic -> diagnostic.about(entry.getKey()))
                            .diagnostics());
                }
            }
            Terminal.say("Saved %d of the states of %s."
                    .formatted(saved, allNamespaces ? "all namespaces" : "namespace " + client.getNamespace()));
        }
        diagnostics.throwIfErrors();
    }

    private static boolean save(NamedState state, Path file) {
        StoredState stored = state.store().peek();
        if (!stored.exists()) {
            if (state.seen().lineage().isEmpty()) {
                return false;
            }
            throw state.missing();
        }
        try {
            // A temporary file is readable by its owner alone.
            Path temporary = Files.createTempFile(
                    Files.createDirectories(Objects.requireNonNull(file.getParent())), ".pull", null);
            try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(temporary))) {
                StateFormat.export(stored.snapshot(), out::write);
            }
            Files.move(temporary, file, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException failure) {
            throw Diagnostic.error("The backup cannot be written", failure.toString())
                    .exception();
        }
        Terminal.say(file.toString());
        return true;
    }
}
