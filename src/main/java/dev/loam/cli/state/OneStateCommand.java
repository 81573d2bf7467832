package dev.loam.cli.state;

import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** A command on the state that its first argument names. */
abstract class OneStateCommand implements Runnable {
    static final String NAME_HELP = "A Stack, or the suffix of a state that has none.";

    @Mixin
    StateOptions options = new StateOptions();

    @Parameters(index = "0", paramLabel = "NAME", description = NAME_HELP)
    String name = "";

    @Override
    public final void run() {
        options.with(name, this::runOn);
    }

    abstract void runOn(NamedState state);
}
