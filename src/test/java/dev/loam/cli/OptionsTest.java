package dev.loam.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.engine.install.Limits;
import dev.loam.operator.OperatorSettings;
import dev.loam.testing.Command;
import dev.loam.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

class OptionsTest {
    @Test
    void theOperatorIsSafeByDefault() {
        OperatorSettings settings = settings();
        assertThat(settings.sandbox()).isTrue();
        assertThat(settings.http()).startsWith("127.0.0.1:");
    }

    @Test
    void everySettingIsAFlag() {
        assertThat(settings(
                        "--data-dir=/d",
                        "--cache-gib=3",
                        "--provider-mirror=/m",
                        "--http=:1",
                        "--operator-namespace=own",
                        "--watch-namespaces=a, b",
                        "--label-selector=k in (a,b)",
                        "--leader-election",
                        "--workers=2",
                        "--parallelism=3",
                        "--sandbox=false",
                        "--always-mutual-tls",
                        "--allowed-providers=x/*,y/z",
                        "--local-exec=false"))
                .isEqualTo(new OperatorSettings(
                        Path.of("/d"),
                        Limits.withCacheOf(3),
                        Optional.of("/m"),
                        ":1",
                        Optional.of("own"),
                        Set.of("a", "b"),
                        Optional.of("k in (a,b)"),
                        true,
                        2,
                        3,
                        false,
                        true,
                        List.of("x/*", "y/z"),
                        false));
    }

    @Test
    void settingsComeFromTheEnvironmentToo() {
        assertThat(Command.run(Tools.PROJECT, Map.of("LOAM_HTTP", "nowhere"), Tools.loam(), "operator")
                        .err())
                .contains("\"nowhere\" is not HOST:PORT");
        assertThat(Command.run(
                                Tools.PROJECT,
                                Map.of("LOAM_HTTP", "nowhere", "LOAM_SANDBOX", "maybe"),
                                Tools.loam(),
                                "operator")
                        .err())
                .contains("'maybe' is not a boolean");
        assertThat(Command.run(Tools.PROJECT, Map.of("LOAM_CACHE_GIB", "20Gi"), Tools.loam(), "validate")
                        .err())
                .contains("'20Gi' is not a whole number");
    }

    @Test
    void theManualNamesEveryCommandAndOption() throws IOException {
        String manual = Files.readString(Tools.PROJECT.resolve("docs/command.md"));
        Loam.commandLine(_ -> true).getSubcommands().forEach((name, command) -> {
            assertThat(manual).contains("loam " + name);
            command.getCommandSpec()
                    .options()
                    .forEach(option -> assertThat(manual).contains(option.longestName()));
        });
    }

    @Test
    void bashCompletesCommandsAndOptions() {
        String script =
                "source <(\"$0\" completion); COMP_WORDS=(loam apply --auto); COMP_CWORD=2; COMP_LINE='loam apply --auto'; _complete_loam; echo ${COMPREPLY[@]}";
        assertThat(Command.run(Tools.PROJECT, Map.of(), "bash", "-c", script, Tools.loam())
                        .succeeded()
                        .out())
                .isEqualTo("--auto-approve\n");
    }

    @Test
    void aTerminalGetsColourUnlessItIsTurnedOff(@TempDir Path folder) throws IOException {
        Files.writeString(
                folder.resolve("main.tf"),
                "resource \"terraform_data\" \"a\" {}\nresource \"terraform_data\" \"b\" {}");
        assertThat(planOnATerminal(folder, "", "--target=terraform_data.a"))
                .contains("\033[", "terraform_data.a")
                .doesNotContain("terraform_data.b");
        assertThat(planOnATerminal(folder, "1", "--exclude=terraform_data.a"))
                .contains("terraform_data.b")
                .doesNotContain("\033[", "terraform_data.a");
        assertThat(planOnATerminal(folder, "", "--no-color"))
                .contains("2 to add")
                .doesNotContain("\033[");
    }

    private static String planOnATerminal(Path folder, String noColour, String option) {
        return Command.run(
                        folder,
                        Map.of("NO_COLOR", noColour),
                        Tools.program("python3"),
                        "-c",
                        "import pty, sys; pty.spawn(sys.argv[1:])",
                        Tools.loam(),
                        "plan",
                        option)
                .succeeded()
                .out();
    }

    private static OperatorSettings settings(String... options) {
        OperatorCommand command = new OperatorCommand();
        new CommandLine(command).parseArgs(options);
        return command.settings();
    }
}
