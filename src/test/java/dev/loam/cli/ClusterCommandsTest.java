package dev.loam.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.loam.api.Annotations;
import dev.loam.testing.Command;
import dev.loam.testing.Stacks;
import dev.loam.testing.TestStack;
import dev.loam.testing.Tools;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ClusterCommandsTest {
    private static final String PASSWORD = """
            resource "random_password" "p" {
              for_each = toset(["a,b@c"])
              length   = 20
            }
            resource "terraform_data" "uses" {
              input = random_password.p["a,b@c"].result
            }
            """;

    private final Stacks stacks = Stacks.shared();

    @Test
    void aHeldPlanIsShownAndApproved() throws IOException {
        TestStack stack = stacks.inline("held", PASSWORD);
        stack.awaitReady();
        assertThat(loam("diff", "held").succeeded().out()).contains("No plan is held");
        assertThat(loam("graph", "held", "--format", "dot").succeeded().out())
                .contains("digraph", "random_password.p", "->");

        assertThat(refused("replace", "held", "random_password.typo")).contains("Nothing was replaced");
        Command replace = loam("replace", "held", "random_password.p[\"a,b@c\"]");
        assertThat(replace.exitCode()).as("%s", replace).isEqualTo(2);
        String id = stack.status().plan().id();
        assertThat(loam("graph", "held").succeeded().out()).contains("random_password.p<br>1 to replace\"]:::replace");
        Command diff = loam("diff", "held", "--detailed-exitcode");
        assertThat(diff.exitCode()).isEqualTo(2);
        assertThat(diff.out())
                .contains(id, "-/+ resource \"random_password\" \"p\"", "(sensitive value)", "Destructive");
        assertThat(new ObjectMapper()
                        .readTree(loam("diff", "held", "--json").succeeded().out())
                        .at("/resource_changes/0/change/actions"))
                .hasToString("[\"delete\",\"create\"]");

        assertThat(refused("approve", "held")).contains("Not confirmed");
        assertThat(refused("approve", "held", "--plan", "stale")).contains("Another plan is held");
        assertThat(stack.get().annotation(Annotations.APPROVE)).isEmpty();
        assertThat(loam("approve", "held", "--plan", id).succeeded().out()).contains("held is Ready.");
        assertThat(stack.status().plan()).isNull();
        assertThat(stack.status().handled()).containsEntry(Annotations.APPROVE, id);
    }

    @Test
    void resumeShowsTheProgressOfWhatWasSuspended() {
        TestStack stack = stacks.inline("paused", "");
        stack.edit("resource \"terraform_data\" \"a\" {}").awaitReady();
        loam("suspend", "paused").succeeded();
        assertThat(refused("reconcile", "paused")).contains("suspended", "loam resume");
        stack.edit(
                "resource \"time_sleep\" \"slow\" { create_duration = \"5s\" }\nresource \"terraform_data\" \"a\" {}");
        assertThat(loam("resume", "paused").succeeded().out()).contains("[0/1] time_sleep.slow", "paused is Ready.");
        assertThat(stack.status().state().resources()).isEqualTo(2);
    }

    @Test
    void approvingADestroyEndsWell() {
        TestStack stack = stacks.inline("doomed", "resource \"terraform_data\" \"a\" {}", "deletionPolicy: Destroy");
        stack.awaitReady();
        stack.patch("applyPolicy: Manual").delete().await("the destroy plan", status -> status.plan() != null);
        assertThat(loam("approve", "doomed", "--auto-approve").succeeded().out())
                .contains("1 to destroy", "doomed is deleted.");
    }

    @Test
    void reconcileReportsAFailure() {
        stacks.inline("broken", "output \"o\" { value = var.absent }");
        assertThat(refused("reconcile", "broken")).contains("InvalidConfiguration", "main.tf");
        loam("reconcile", "broken", "--no-wait", "--upgrade").succeeded();
        assertThat(stacks.stack("broken").get().annotation(Annotations.UPGRADE)).isPresent();
    }

    @Test
    void aWrongPlaceIsNamed() {
        assertThat(refused("diff", "absent")).contains("no Stack \"absent\"", stacks.namespace());
        assertThat(refused("diff", "any", "--context", "elsewhere")).contains("elsewhere");
        assertThat(refused("diff", "any", "--kubeconfig", "absent")).contains("No cluster is chosen");
        String stranger =
                stacks.cluster().kubeconfigFor(stacks.namespace(), "stranger").toString();
        assertThat(refused("diff", "any", "--kubeconfig", stranger)).contains("forbidden");
    }

    private Command loam(String... arguments) {
        List<String> line = new ArrayList<>(List.of(Tools.loam()));
        line.addAll(List.of(arguments));
        line.addAll(List.of("-n", stacks.namespace()));
        return Command.run(
                Tools.PROJECT,
                Map.of("KUBECONFIG", stacks.cluster().kubeconfig().toString()),
                line);
    }

    private String refused(String... arguments) {
        Command command = loam(arguments);
        assertThat(command.exitCode()).as("%s", command).isEqualTo(1);
        assertThat(command.err()).doesNotContain("Exception", "Internal error");
        return command.err();
    }
}
