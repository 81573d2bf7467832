package dev.loam.engine.plan;

import static dev.loam.oracle.Workbench.actions;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loam.engine.value.Value;
import dev.loam.oracle.Workbench;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RoundsTest {
    private static final String COUNTED = """
            resource "terraform_data" "size" { input = %d }
            resource "terraform_data" "item" { count = terraform_data.size.output }
            resource "terraform_data" "after" { input = length(terraform_data.item) }
            output "items" { value = terraform_data.after.output }
            """;

    @TempDir
    Path folder;

    @Test
    void anUnknownCountIsPutOffWithAllThatDependsOnIt() throws IOException {
        Workbench bench =
                new Workbench(folder).write(COUNTED.formatted(2) + "resource \"terraform_data\" \"other\" {}");

        Plan first = bench.round();
        assertThat(actions(first)).containsExactly("CREATE terraform_data.other", "CREATE terraform_data.size");
        assertThat(first.deferred()).singleElement().asString().contains("main.tf:2", "terraform_data.item", "count");

        Plan second = bench.round();
        assertThat(actions(second))
                .containsExactly(
                        "CREATE terraform_data.after",
                        "CREATE terraform_data.item[0]",
                        "CREATE terraform_data.item[1]");
        assertThat(second.deferred()).isEmpty();
    }

    @Test
    void objectsAndOutputsThatArePutOffAreNotOrphans() throws IOException {
        Workbench bench = new Workbench(folder).write(COUNTED.formatted(2));
        bench.round();
        bench.round();

        assertThat(actions(bench.write(COUNTED.formatted(1)).round())).containsExactly("UPDATE terraform_data.size");
        assertThat(bench.state().objects()).hasSize(4);
        assertThat(bench.state().outputs().get("items").value()).isEqualTo(Value.of(2));
        assertThat(actions(bench.round()))
                .containsExactly("UPDATE terraform_data.after", "DELETE terraform_data.item[1]");
    }

    @Test
    void whatAPutOffObjectStillUsesOutlivesTheRound() throws IOException {
        String configuration = """
                resource "terraform_data" "size" {
                  input            = 1
                  triggers_replace = %d
                  lifecycle { create_before_destroy = true }
                }
                resource "terraform_data" "item" {
                  count = terraform_data.size.output
                  input = %s
                }
                """;
        Workbench bench = new Workbench(folder)
                .write(configuration.formatted(1, "terraform_data.old.id") + "resource \"terraform_data\" \"old\" {}");
        bench.round();
        bench.round();

        assertThat(actions(bench.write(configuration.formatted(2, "0")).round()))
                .containsExactly("CREATE_THEN_DELETE terraform_data.size");
        assertThat(actions(bench.round()))
                .containsExactly(
                        "UPDATE terraform_data.item[0]",
                        "DELETE terraform_data.old",
                        "DELETE terraform_data.size (deposed)");
    }

    @Test
    void aProviderWaitsUntilItsConfigurationIsKnown() throws IOException {
        Workbench bench = new Workbench(folder).write("""
                resource "terraform_data" "proxy" { input = "http://127.0.0.1:9" }
                provider "tls" {
                  proxy { url = terraform_data.proxy.output }
                }
                module "inner" { source = "./inner" }
                """);
        Files.writeString(
                Files.createDirectory(folder.resolve("inner")).resolve("main.tf"),
                "resource \"tls_private_key\" \"key\" { algorithm = \"ED25519\" }");

        Plan first = bench.round();
        assertThat(actions(first)).containsExactly("CREATE terraform_data.proxy");
        assertThat(first.deferred()).singleElement().asString().contains("hashicorp/tls", "proxy");
        assertThat(actions(bench.round())).containsExactly("CREATE module.inner.tls_private_key.key");

        assertThat(actions(bench.round(PlanOptions.Mode.DESTROY)))
                .containsExactly("DELETE terraform_data.proxy", "DELETE module.inner.tls_private_key.key");
        assertThat(bench.state().objects()).isEmpty();
    }

    @Test
    void aHalfBuiltConfigurationCanBeDestroyed() throws IOException {
        Workbench bench = new Workbench(folder).write("resource \"terraform_data\" \"item\" { count = 1 }");
        bench.round();

        assertThat(actions(bench.write(COUNTED.formatted(1)).round(PlanOptions.Mode.DESTROY)))
                .containsExactly("DELETE terraform_data.item[0]");
    }

    @Test
    void aRemovedProviderInstanceStillDeletesItsObjects() throws IOException {
        String configuration = """
                locals { zones = toset(%s) }
                provider "null" {
                  alias    = "zone"
                  for_each = local.zones
                }
                resource "null_resource" "cell" {
                  for_each = local.zones
                  provider = null.zone[each.key]
                }
                """;
        Workbench bench = new Workbench(folder).write(configuration.formatted("[\"north\", \"south\", \"west\"]"));
        bench.round();

        Plan dropped =
                bench.write(configuration.formatted("[\"north\", \"west\"]")).round();
        assertThat(actions(dropped)).containsExactly("DELETE null_resource.cell[\"south\"]");
        assertThat(dropped.changes().get(1).provider().toString()).endsWith(".zone[\"south\"]");

        assertThatThrownBy(bench.write(configuration.formatted("[\"north\"]")).forgetProviders()::round)
                .hasMessageContainingAll("Provider instance not present", "zone[\"west\"]", "two steps");
        bench.write(configuration.formatted("[\"north\", \"west\"]")).round();
        assertThat(actions(bench.write("").round())).hasSize(2);
        assertThat(bench.state().objects()).isEmpty();
    }
}
