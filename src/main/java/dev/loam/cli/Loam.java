package dev.loam.cli;

import dev.loam.cli.cluster.ApproveCommand;
import dev.loam.cli.cluster.DiffCommand;
import dev.loam.cli.cluster.GraphCommand;
import dev.loam.cli.cluster.ReconcileCommand;
import dev.loam.cli.cluster.ReplaceCommand;
import dev.loam.cli.cluster.ResumeCommand;
import dev.loam.cli.cluster.SuspendCommand;
import dev.loam.cli.local.ApplyCommand;
import dev.loam.cli.local.DestroyCommand;
import dev.loam.cli.local.PlanCommand;
import dev.loam.cli.local.ValidateCommand;
import dev.loam.cli.state.StateCommand;
import dev.loam.engine.diagnostic.DiagnosticText;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.logging.Level;
import java.util.logging.Logger;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The {@code loam} command. */
@Command(
        name = "loam",
        description = "Plans and applies OpenTofu configurations: in a folder, or as Stacks in a Kubernetes cluster.",
        versionProvider = Loam.BuiltVersion.class,
        synopsisSubcommandLabel = "COMMAND",
        footer = "%nRun 'loam COMMAND --help' for a command's options.")
public final class Loam {
    private static final List<Class<?>> COMMANDS = List.of(
            ValidateCommand.class,
            PlanCommand.class,
            ApplyCommand.class,
            DestroyCommand.class,
            DiffCommand.class,
            ApproveCommand.class,
            ReconcileCommand.class,
            SuspendCommand.class,
            ResumeCommand.class,
            ReplaceCommand.class,
            GraphCommand.class,
            StateCommand.class,
            OperatorCommand.class,
            Completion.class);

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    @Option(
            names = {"-V", "--version"},
            versionHelp = true,
            description = "Show the version.")
    boolean version;

    @Option(names = "--no-color", scope = ScopeType.INHERIT, description = "Print no colours, as with NO_COLOR.")
    void noColour(boolean plain) {
        if (plain) {
            Terminal.turnColourOff();
        }
    }

    @Command(name = "completion", description = "Print a completion script for bash and zsh: source <(loam completion)")
    static final class Completion implements Runnable {
        @Override
        public void run() {
            Terminal.print(AutoComplete.bash("loam", commandLine(_ -> true)));
        }
    }

    static final class BuiltVersion implements IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {
                "loam " + Objects.requireNonNullElse(Loam.class.getPackage().getImplementationVersion(), "(unpackaged)")
            };
        }
    }

    public static void main(String[] arguments) {
        Interruption.exit(run(arguments));
    }

    static int run(String... arguments) {
        System.setProperty("java.util.logging.manager", "org.jboss.logmanager.LogManager");
        // Each class that picocli looks for and does not find makes Java open every jar.
        System.setProperty("picocli.disable.closures", "true");
        System.setProperty("picocli.converters.excludes", "java.sql.*,java.time.*");
        int exitCode;
        try {
            exitCode = commandLine(List.of(arguments)::contains).execute(arguments);
        } catch (VirtualMachineError | LinkageError failure) {
            exitCode = Failures.report(failure);
        }
        return Terminal.flush() ? exitCode : 1;
    }

    /** Reading a command's options takes time, so those that cannot be meant are only listed. */
    static CommandLine commandLine(Predicate<String> mayBeMeant) {
        CommandLine loam = new CommandLine(new Loam());
        for (Class<?> type : COMMANDS) {
            Command command = type.getAnnotation(Command.class);
            loam.addSubcommand(command.name(), mayBeMeant.test(command.name()) ? type : listed(command));
        }
        return loam.setOut(Terminal.OUT)
                .setErr(Terminal.ERR)
                .setColorScheme(CommandLine.Help.defaultColorScheme(Terminal.hasColour() ? Ansi.ON : Ansi.OFF))
                .setUsageHelpWidth(100)
                .setUsageHelpLongOptionsMaxWidth(32)
                .setExpandAtFiles(false)
                .setOverwrittenOptionsAllowed(true)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setDefaultValueProvider(new EnvironmentDefaults())
                .setParameterExceptionHandler((mistake, _) -> explain(mistake))
                .setExecutionExceptionHandler((failure, _, _) -> Failures.report(failure))
                .setExecutionStrategy(Loam::dispatch);
    }

    private static CommandLine.Model.CommandSpec listed(Command command) {
        var entry = CommandLine.Model.CommandSpec.create();
        entry.usageMessage().header(command.header()).description(command.description());
        return entry;
    }

    private static int dispatch(CommandLine.ParseResult parsed) {
        Integer helped = CommandLine.executeHelpRequest(parsed);
        if (helped != null) {
            return helped;
        }
        if (!parsed.hasSubcommand()) {
            parsed.commandSpec().commandLine().usage(Terminal.ERR);
            return 1;
        }
        if (!(parsed.subcommand().commandSpec().userObject() instanceof OperatorCommand)) {
            Logger.getLogger("").setLevel(Level.OFF);
            Exit.prepare();
        }
        return new CommandLine.RunLast().execute(parsed);
    }

    /** Exits 1 like any other error, because 2 is how {@code --detailed-exitcode} reports changes. */
    private static int explain(ParameterException mistake) {
        Terminal.ERR.println(DiagnosticText.harmless(String.valueOf(mistake.getMessage())));
        UnmatchedArgumentException.printSuggestions(mistake, Terminal.ERR);
        Terminal.ERR.println("See '" + mistake.getCommandLine().getCommandSpec().qualifiedName() + " --help'.");
        return 1;
    }
}
