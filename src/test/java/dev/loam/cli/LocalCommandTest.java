package dev.loam.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.loam.testing.Command;
import dev.loam.testing.Service;
import dev.loam.testing.Tofu;
import dev.loam.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalCommandTest {
    private static final String ONE = "resource \"terraform_data\" \"a\" {\n  input = 1\n}\n";

    @TempDir
    Path folder;

    @Test
    void appliesPlansAndDestroysWithARealProvider() throws IOException {
        write("main.tf", """
                resource "random_password" "p" { length = 20 }
                output "secret" {
                  value     = random_password.p.result
                  sensitive = true
                }
                output "plain" { value = { list = ["é\\u001b[2J", 2] } }
                """);
        assertThat(loam("plan", "--detailed-exitcode").exitCode()).isEqualTo(2);
        assertThat(folder.resolve("terraform.tfstate")).doesNotExist();

        String applied = loam("apply", "--auto-approve").succeeded().out();
        String password = state("terraform.tfstate").at("/outputs/secret/value").asText();
        assertThat(password).hasSize(20);
        assertThat(applied)
                .contains(
                        "random_password.p: creating",
                        "Apply complete: 1 added, 0 changed, 0 destroyed.",
                        "secret = <sensitive>",
                        "\"é\\u001b[2J\",")
                .doesNotContain(password, "\033");

        Tofu.run(folder, "init").succeeded();
        Tofu.run(folder, "plan", "-detailed-exitcode").succeeded();
        assertThat(loam("plan", "--detailed-exitcode").succeeded().out()).contains("No changes");
        assertThat(planned("--replace", "random_password.p").at("/resource_changes/0/change/actions"))
                .hasToString("[\"delete\",\"create\"]");
        assertThat(loam("destroy", "--auto-approve").succeeded().out()).contains("1 destroyed");
        assertThat(state("terraform.tfstate").path("resources")).isEmpty();
    }

    @Test
    void theLastSourceOfAVariableWins() throws IOException {
        write(
                "in/main.tf",
                Stream.of("a", "b", "c", "d")
                        .map("variable \"%s\" {}\n"::formatted)
                        .collect(Collectors.joining()));
        write("in/terraform.tfvars", "b = \"default file\"\n");
        write("in/x.tfvars", "c = \"file\"\nd = \"file\"\n");
        Command plan = Command.run(
                folder,
                Map.of("TF_VAR_a", "environment", "TF_VAR_b", "environment", "TF_VAR_undeclared", "x"),
                Tools.loam(),
                "plan",
                "--json",
                "-C",
                "in",
                "--var",
                "c=flag",
                "--var-file",
                "x.tfvars",
                "--var",
                "d=@x=${y}");
        assertThat(new ObjectMapper()
                        .readTree(plan.succeeded().out())
                        .path("variables")
                        .findValuesAsText("value"))
                .containsExactly("environment", "default file", "file", "@x=${y}");
    }

    @Test
    void onlyYesIsConsent() throws IOException {
        write("main.tf", ONE);
        assertThat(refused("apply")).contains("--auto-approve");
        assertThat(answer("y").exitCode()).isEqualTo(1);
        assertThat(folder.resolve("terraform.tfstate")).doesNotExist();
        assertThat(answer("yes").succeeded().out()).contains("1 added");
    }

    @Test
    void anEmptyPlanStillStoresANewDependency() throws IOException {
        write("main.tf", ONE + "resource \"terraform_data\" \"b\" {}\n");
        loam("apply", "--auto-approve").succeeded();
        write("main.tf", ONE + "resource \"terraform_data\" \"b\" { depends_on = [terraform_data.a] }\n");
        assertThat(loam("apply").succeeded().out()).contains("No changes");
        assertThat(state("terraform.tfstate")
                        .at("/resources/1/instances/0/dependencies/0")
                        .asText())
                .isEqualTo("terraform_data.a");
    }

    @Test
    void findsTheStateWhereTofuDoes() throws IOException {
        write("main.tf", ONE + "terraform {\n  backend \"local\" { path = \"kept/here.tfstate\" }\n}\n");
        Tofu.run(folder, "init").succeeded();
        Tofu.run(folder, "apply", "-auto-approve").succeeded();
        loam("plan", "--detailed-exitcode").succeeded();

        Tofu.run(folder, "workspace", "new", "other").succeeded();
        assertThat(loam("apply", "--auto-approve").succeeded().out()).contains("1 added");
        Tofu.run(folder, "plan", "-detailed-exitcode").succeeded();

        Tofu.run(folder, "workspace", "select", "default").succeeded();
        Tofu.run(folder, "init", "-force-copy", "-backend-config=path=elsewhere.tfstate")
                .succeeded();
        assertThat(refused("plan")).contains("The state may be elsewhere");
    }

    @Test
    void neverStartsFromNothingBesideAnotherBackendNorWritesPlainText() throws IOException {
        write("main.tf", ONE + "terraform {\n  backend \"s3\" {}\n}\n");
        assertThat(refused("apply", "--auto-approve")).contains("\"s3\"", "--state");
        loam("apply", "--auto-approve", "--state", "pulled.tfstate").succeeded();
        assertThat(state("pulled.tfstate").path("resources")).hasSize(1);

        write("main.tf", ONE + "variable \"p\" {}\nterraform {\n  backend \"local\" { path = var.undeclared }\n}\n");
        refused("apply", "--auto-approve", "--var", "p=x");
        write("main.tf", ONE + "terraform {\n  encryption {}\n}\n");
        assertThat(refused("apply", "--auto-approve")).contains("do not encrypt");
        assertThat(folder.resolve("terraform.tfstate")).doesNotExist();
    }

    @Test
    void anInterruptSavesWhatWasDone() throws IOException {
        write("main.tf", ONE + """
                resource "terraform_data" "slow" {
                  input = terraform_data.a.id
                  provisioner "local-exec" { command = "touch started; sleep 600" }
                }
                """);
        try (Service apply =
                Service.start(folder.resolve("log"), Map.of(), List.of(Tools.loam(), "apply", "--auto-approve"))) {
            apply.awaitReady(() -> Files.exists(folder.resolve("started")));
            assertThat(refused("plan")).contains("locked");
            List<ProcessHandle> children = apply.handle().descendants().toList();
            assertThat(apply.stop()).as(apply.log()).isEqualTo(1);
            // One of them is the keeper, which ends only when it sees that the command has.
            await().atMost(Duration.ofSeconds(30))
                    .untilAsserted(() -> assertThat(children)
                            .noneMatch(child -> child.info().command().isPresent()));
        }
        JsonNode state = state("terraform.tfstate");
        assertThat(state.path("resources").findValuesAsText("name")).containsExactly("a", "slow");
        assertThat(state.at("/resources/1/instances/0/status").asText()).isEqualTo("tainted");
    }

    @Test
    void mistakesAreNamed() throws IOException {
        write("main.tf", ONE);
        assertThat(refused("plan", "--var", "a")).contains("Invalid --var");
        assertThat(refused("plan", "--var-file", "absent.tfvars")).contains("absent.tfvars");
        assertThat(refused("plan", "--parallelism", "0")).contains("above 0");
        assertThat(refused("plan", "--destroy", "--refresh-only")).contains("at most one");
        assertThat(refused("plan", "-C", "absent")).contains("not a folder");
        assertThat(refused("plna")).contains("loam plan");
        write("terraform.tfstate", "{\"version\": 4, \"resources\": [");
        assertThat(refused("apply", "--auto-approve")).contains("terraform.tfstate");
        Files.writeString(
                folder.resolve("main.tf"), "output \"o\" { value = var.absent }\n", StandardOpenOption.APPEND);
        assertThat(refused("validate")).contains("main.tf", "var.absent");
    }

    private Command loam(String... arguments) {
        return Command.run(folder, Map.of(), Tools.loam(), arguments);
    }

    private Command answer(String line) {
        return Command.run(folder, Map.of(), "sh", "-c", "echo $1 | \"$0\" apply", Tools.loam(), line);
    }

    private String refused(String... arguments) {
        Command command = loam(arguments);
        assertThat(command.exitCode()).as("%s", command).isEqualTo(1);
        assertThat(command.err()).doesNotContain("Exception", "Internal error", "\tat ");
        return command.err();
    }

    private JsonNode planned(String option, String value) throws IOException {
        Command plan = loam("plan", "--json", option, value).succeeded();
        assertThat(plan.err()).isEmpty();
        return new ObjectMapper().readTree(plan.out());
    }

    private JsonNode state(String file) throws IOException {
        return new ObjectMapper().readTree(folder.resolve(file).toFile());
    }

    private void write(String file, String text) throws IOException {
        Files.createDirectories(folder.resolve(file).getParent());
        Files.writeString(folder.resolve(file), text);
    }
}
