package dev.loam.cli.state;

import dev.loam.cli.Terminal;
import dev.loam.engine.address.ResourceInstance;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.kube.state.StoredState;
import java.util.List;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;

@Command(name = "list", description = "List the objects in the state.")
final class ListCommand extends OneStateCommand {
    @Override
    void runOn(NamedState state) {
        StoredState stored = state.read();
        stored.snapshot().state().objects().keySet().stream()
                .sorted()
                .forEach(address -> Terminal.say(address.toString()));
        if (!stored.unresolved().isEmpty()) {
            String addresses = stored.unresolved().stream()
                    .sorted()
                    .map(ResourceInstance::toString)
                    .collect(Collectors.joining(", "));
            Terminal.report(List.of(Diagnostic.warning(
                    "Some objects may exist unrecorded", "Their creates are running, or were cut off: " + addresses)));
        }
    }
}
