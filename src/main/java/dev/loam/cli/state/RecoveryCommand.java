package dev.loam.cli.state;

import dev.loam.cli.Terminal;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.state.Snapshot;
import dev.loam.kube.state.Recovery;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "recovery", description = "Show or settle the results of a run that lost its lock.")
final class RecoveryCommand extends OneStateCommand {
    @Option(names = "--pull", description = "Print the state as that run left it.")
    boolean pull;

    @Option(
            names = "--settle",
            description = "Merge what does not conflict, keep the stored version of the rest, and let applies go on.")
    boolean settle;

    @Override
    void runOn(NamedState state) {
        List<Recovery> recoveries = state.store().repair().recoveries();
        if (recoveries.isEmpty()) {
            throw Diagnostic.error(
                            "Nothing waits",
                            "%s has no recovered results."
                                    .formatted(state.spec().objectName()))
                    .exception();
        }
        if (pull) {
            recoveries.forEach(recovery -> PullCommand.print(recovery.after()));
        } else {
            Snapshot current = state.store().peek().snapshot();
            recoveries.forEach(recovery ->
                    recovery.conflicts(current).forEach(conflict -> Terminal.say("Changed by both: " + conflict)));
        }
        if (settle) {
            state.store().repair().settleRecoveries();
            state.wakeIfStalled();
        }
        if (!pull) {
            Terminal.say(
                    settle
                            ? "Settled. The state as that run left it is in the history."
                            : "See what that run made with --pull, remove what exists twice, and then run this with --settle.");
        }
    }
}
