package dev.loam.operator;

import static dev.loam.testing.TestStack.message;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.api.Annotations;
import dev.loam.api.Reasons;
import dev.loam.api.StackStatus;
import dev.loam.testing.Stacks;
import dev.loam.testing.TestStack;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.Test;

/** Providers whose settings come from a resource, from another state, or from two places in their own. */
class ProviderSettingsTest {
    private final Stacks stacks = Stacks.shared();

    @Test
    void aProviderLogsInAsARoleThatItsOwnStackMakes() {
        Roles roles = Roles.connect(stacks);
        TestStack stack = stacks.inline(
                "owner",
                Roles.PROVIDER
                        + roles.block(
                                "owner",
                                "login = true\ncreate_database = true\npassword = random_password.owner.result")
                        + """
                resource "random_password" "owner" { length = 20 }
                provider "postgresql" {
                  alias     = "owner"
                  username  = postgresql_role.owner.id
                  password  = random_password.owner.result
                  superuser = false
                }
                resource "postgresql_database" "own" {
                  provider = postgresql.owner
                  name     = "%s"
                }
                """.formatted(roles.name("data")),
                Roles.SPEC + "deletionPolicy: Destroy");
        assertThat(stack.awaitReady().history()).as("one apply for each round").hasSize(2);
        String owner = "select pg_get_userbyid(datdba) from pg_database where datname = '" + roles.name("data") + "'";
        assertThat(Roles.server().sql(owner)).isEqualTo(roles.name("owner"));

        StackStatus rotated =
                stack.annotate(Annotations.REPLACE, "random_password.owner").await(Reasons.APPROVAL_REQUIRED);
        assertThat(rotated.plan().changes())
                .extracting(StackStatus.Change::address)
                .containsExactlyInAnyOrder("random_password.owner", "postgresql_role.owner");
        stack.approve();
        assertThat(stack.awaitReady().state().resources()).isEqualTo(3);

        stack.delete().awaitGone();
        assertThat(Roles.server().sql(owner)).isEmpty();
        assertThat(roles.existing()).isEmpty();
    }

    @Test
    void remoteStateIsReadFromTheStacksOwnNamespaceOnly() {
        String reader = """
                data "terraform_remote_state" "network" {
                  backend  = "%s"
                  config   = { secret_suffix = "network", namespace = "%s", in_cluster_config = true }
                  defaults = { tier = "basic" }
                }
                output "seen" { value = data.terraform_remote_state.network.outputs }
                """;
        TestStack app = stacks.inline("app", reader.formatted("kubernetes", stacks.namespace()));
        assertThat(message(app.await(Reasons.PLAN_FAILED))).contains("Unable to find remote state");

        TestStack network = stacks.inline("network", "output \"zones\" { value = [\"a\"] }");
        network.awaitReady();
        assertThat(app.check().outputs().get("seen")).hasToString("{\"tier\":\"basic\",\"zones\":[\"a\"]}");
        network.edit("output \"zones\" { value = [\"a\", \"b\"] }").awaitReady();
        assertThat(app.check().outputs().at("/seen/zones")).hasSize(2);

        assertThat(message(app.edit(reader.formatted("kubernetes", "default")).await(Reasons.PLAN_FAILED)))
                .contains("only the states of its own namespace");
        assertThat(message(app.edit(reader.formatted("s3", "default")).await(Reasons.INVALID_CONFIGURATION)))
                .contains("\"s3\" backend");
    }

    @Test
    void aStateThatNamesProvidersAtBothLevelsDrawsAnEventAndTheInstanceWins() throws IOException {
        String state = """
                {"version": 4, "terraform_version": "1.11.5", "serial": 1, "lineage": "both-levels", "outputs": {},
                 "resources": [{"mode": "managed", "type": "null_resource", "name": "kept",
                   "provider": "provider[\\"registry.opentofu.org/hashicorp/null\\"].gone",
                   "instances": [{"provider": "provider[\\"registry.opentofu.org/hashicorp/null\\"].zone[\\"north\\"]",
                     "schema_version": 0, "attributes": {"id": "101", "triggers": null}}]}]}
                """;
        java.io.ByteArrayOutputStream packed = new java.io.ByteArrayOutputStream();
        try (var gzip = new java.util.zip.GZIPOutputStream(packed)) {
            gzip.write(state.getBytes(StandardCharsets.UTF_8));
        }
        stacks.cluster()
                .apply(stacks.namespace(), """
                apiVersion: v1
                kind: Secret
                metadata:
                  name: tfstate-default-both
                  annotations: {encoding: gzip}
                  labels: {tfstate: "true", tfstateSecretSuffix: both, tfstateWorkspace: default, app.kubernetes.io/managed-by: terraform}
                data: {tfstate: %s}
                """.formatted(
                                java.util.Base64.getEncoder().encodeToString(packed.toByteArray())))
                .succeeded();

        TestStack stack = stacks.inline("both", """
                provider "null" {
                  alias    = "zone"
                  for_each = toset(["north"])
                }
                resource "null_resource" "kept" { provider = null.zone["north"] }
                output "id" { value = null_resource.kept.id }
                """);
        assertThat(stack.awaitReady().outputs().get("id").asText()).isEqualTo("101");
        assertThat(stack.events())
                .filteredOn(event -> event.contains("Provider field conflict in state"))
                .singleElement()
                .asString()
                .contains("null_resource.kept");
        assertThat(stack.state().warnings()).isEmpty();
        assertThat(stack.state().snapshot().state().objects().values())
                .singleElement()
                .matches(object -> object.provider().toString().endsWith(".zone[\"north\"]"));
    }
}
