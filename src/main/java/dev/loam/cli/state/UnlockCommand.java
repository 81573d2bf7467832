package dev.loam.cli.state;

import dev.loam.cli.Terminal;
import dev.loam.engine.state.LockInfo;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "unlock", description = "Free the lock of a tofu run that has died. Loam's own locks free themselves.")
final class UnlockCommand extends OneStateCommand {
    @Option(names = "--force", description = "Also break a lock that a running Loam keeps renewing.")
    boolean force;

    @Override
    void runOn(NamedState state) {
        Optional<LockInfo> freed = state.store().repair().unlock(force);
        if (freed.isEmpty() && state.stack().isEmpty() && !state.store().peek().exists()) {
            throw state.missing();
        }
        Terminal.succeed(freed.map(info -> "Freed the lock held by " + info.describe() + ".")
                .orElse(state.spec().objectName() + " is not locked."));
        state.wakeIfStalled();
    }
}
