package dev.loam.cli.local;

import dev.loam.cli.EngineOptions;
import dev.loam.engine.config.VariableInput;
import dev.loam.engine.diagnostic.Diagnostic;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Which configuration a local command works on, and with what variables. */
final class FolderOptions {
    private static final String VARIABLE_PREFIX = "TF_VAR_";

    @Mixin
    EngineOptions engine = new EngineOptions();

    @Option(
            names = {"-C", "--chdir"},
            paramLabel = "DIR",
            description = "Work in this folder. Other relative paths of the configuration start there.")
    Path directory = Path.of("");

    @Option(
            names = "--upgrade",
            description =
                    "Choose the newest provider and module versions that the constraints and the lock file allow.")
    boolean upgrade;

    private final List<VariableInput> variables = new ArrayList<>();

    @Option(
            names = "--var",
            paramLabel = "NAME=VALUE",
            description = "Set a variable. Of all --var and --var-file, the last wins.")
    void variable(String assignment) {
        String[] parts = assignment.split("=", 2);
        variables.add(new VariableInput.Raw(parts[0], parts.length == 2 ? parts[1] : "", Set.of(), "--var", true));
        malformed |= parts.length != 2 || parts[0].isEmpty();
    }

    @Option(
            names = "--var-file",
            paramLabel = "FILE",
            description = "Read variables from a .tfvars or .tfvars.json file.")
    void variableFile(String path) {
        variables.add(new VariableInput.File(path));
    }

    private boolean malformed;

    Path directory() {
        if (!Files.isDirectory(directory)) {
            throw Diagnostic.error("No such folder", directory + " is not a folder.")
                    .exception();
        }
        return directory.toAbsolutePath().normalize();
    }

    List<VariableInput> variables() {
        if (malformed) {
            throw Diagnostic.error("Invalid --var", "Write a name, an equals sign and a value: --var region=eu-west-1.")
                    .exception();
        }
        return variables;
    }

    static List<VariableInput> variablesIn(Map<String, String> environment) {
        return environment.entrySet().stream()
                .filter(entry -> entry.getKey().startsWith(VARIABLE_PREFIX))
                .<VariableInput>map(entry -> new VariableInput.Raw(
                        entry.getKey().substring(VARIABLE_PREFIX.length()),
                        entry.getValue(),
                        Set.of(),
                        entry.getKey(),
                        false))
                .toList();
    }
}
