package dev.loam.cli.state;

import picocli.CommandLine.Command;

@Command(
        name = "state",
        description = "Read, back up and repair a Stack's state.",
        synopsisSubcommandLabel = "COMMAND",
        subcommands = {
            ListCommand.class,
            PullCommand.class,
            PushCommand.class,
            HistoryCommand.class,
            RollbackCommand.class,
            UnlockCommand.class,
            RecoveryCommand.class
        })
public final class StateCommand {}
