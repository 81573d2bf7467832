package dev.loam.cli.local;

import dev.loam.cli.Terminal;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "validate", header = "Check the configuration in this folder against its providers' schemas.")
public final class ValidateCommand implements Runnable {
    @Mixin
    FolderOptions folder = new FolderOptions();

    @Override
    public void run() {
        new LocalRun(folder).close();
        Terminal.succeed("The configuration is valid.");
    }
}
