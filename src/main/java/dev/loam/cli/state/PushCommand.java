package dev.loam.cli.state;

import dev.loam.cli.Terminal;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.Diagnostics;
import dev.loam.engine.state.Snapshot;
import dev.loam.engine.state.StateFormat;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "push", description = "Replace the state with a file. What it replaces goes to the history.")
final class PushCommand extends OneStateCommand {
    @Parameters(index = "1", paramLabel = "FILE", description = "A state in JSON, or - for standard input.")
    String file = "";

    @Option(
            names = "--force",
            description =
                    "Replace a state that is newer, unrelated or unreadable, or store one before its Stack exists.")
    boolean force;

    @Override
    void runOn(NamedState state) {
        Diagnostics warnings = new Diagnostics();
        Snapshot snapshot = StateFormat.decode(content(), warnings);
        Terminal.report(warnings.toList());
        if (snapshot.equals(Snapshot.NONE)) {
            throw Diagnostic.error(
                            "There is nothing to push", (file.equals("-") ? "Standard input" : file) + " is empty.")
                    .exception();
        }
        if (!force && state.stack().isEmpty() && !state.store().peek().exists()) {
            throw Diagnostic.error(
                            "No such Stack",
                            "Namespace \"%s\" has no Stack \"%s\". To store the state before the Stack is made, pass --force."
                                    .formatted(state.spec().namespace(), name))
                    .exception();
        }
        state.replace(snapshot, force, "push");
    }

    private byte[] content() {
        try {
            return file.equals("-") ? System.in.readAllBytes() : Files.readAllBytes(Path.of(file));
        } catch (IOException failure) {
            throw Diagnostic.error(
                            "The file cannot be read",
                            failure instanceof NoSuchFileException ? file + " does not exist." : failure.toString())
                    .exception();
        }
    }
}
