package dev.loam.operator;

import static dev.loam.operator.IsolationTest.verdict;
import static dev.loam.testing.TestStack.message;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.api.Reasons;
import dev.loam.api.StackStatus;
import dev.loam.testing.Stacks;
import dev.loam.testing.TestStack;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Text that is made from a Secret, or is only a part of one, so that a search for the Secret's own text would miss it. */
class DerivedSecretsTest {
    private static final String FROM_SECRET =
            "retryInterval: 1h\ninterval: 1h\nvarsFrom: [{secretRef: {name: values}}]\n";

    private final Stacks stacks = Stacks.shared();

    @BeforeEach
    void plantMarker() {
        stacks.secret("values", Map.of("word", "derived-marker"));
    }

    @Test
    void errorsDoNotQuoteIt() {
        TestStack stack = stacks.inline("errors", "variable \"word\" {}", FROM_SECRET);
        for (String configuration : List.of(
                "data \"local_file\" \"a\" { filename = upper(var.word) }",
                "output \"a\" { value = provider::time::rfc3339_parse(upper(var.word)) }\nterraform {\nrequired_providers {\ntime = { source = \"hashicorp/time\" }\n}\n}",
                "module \"a\" { source = \"./${upper(var.word)}\" }",
                "module \"a\" { source = \"/${upper(var.word)}\" }",
                "module \"a\" {\nsource = \"a/b/c\"\nversion = upper(var.word)\n}",
                "output \"a\" { value = file(upper(var.word)) }",
                "output \"a\" { value = tonumber(upper(var.word)) }",
                "output \"a\" { value = { a = 1 }[upper(var.word)] }",
                "output \"a\" { value = { for n in [1, 2] : upper(var.word) => n } }",
                "output \"a\" {\nvalue = 1\nprecondition {\ncondition = var.word == \"\"\nerror_message = upper(var.word)\n}\n}",
                "resource \"random_id\" \"a\" {\nfor_each = toset([upper(var.word)])\nbyte_length = each.key\n}",
                "resource \"random_integer\" \"a\" {\nmin = 1\nmax = 2\n}\nimport {\nto = random_integer.a\nid = \"${upper(var.word)},1,2\"\n}")) {
            StackStatus status = verdict(stack.edit(configuration + "\nvariable \"word\" {}"));
            assertThat(message(status))
                    .as(configuration)
                    .contains("main.tf:")
                    .doesNotContainIgnoringCase("derived-marker");
        }
        assertNoMarker(stack, "");
    }

    @Test
    void filesFromASecretGiveMarkedValues() {
        stacks.secret(
                "files",
                Map.of(
                        "key.json",
                        "{\"id\": \"derived-marker-id\"}",
                        "secret.auto.tfvars",
                        "word = \"derived-marker-var\"",
                        "text.tftpl",
                        "derived-${n}marker"));
        TestStack stack = stacks.inline(
                "files", """
                variable "word" {}
                output "field" { value = jsondecode(file("key.json")).id }
                output "encoded" { value = substr(filebase64("key.json"), 1, 30) }
                output "rendered" { value = templatefile("text.tftpl", { n = "" }) }
                output "variable" { value = var.word }
                output "plain" { value = substr(file("main.tf"), 0, 8) }
                """, "{filesFrom: [{secretRef: {name: files}, path: .}], outputs: {secretName: outputs}}");

        assertThat(stack.awaitReady().outputs()).hasToString("{\"plain\":\"variable\"}");
        assertThat(stacks.secret("outputs").orElseThrow())
                .containsEntry("field", "derived-marker-id")
                .containsEntry("variable", "derived-marker-var");
    }

    @Test
    void literalsInAConfigurationFromASecretAreHidden() {
        String secretFile = """
                variable "preset" { default = "derived-marker-default" }
                variable "settings" {
                  type    = object({ word = optional(string, "derived-marker-optional") })
                  default = {}
                }
                locals { word = "derived-marker-local" }
                resource "terraform_data" "keyed" {
                  for_each = toset(["derived-marker-key"])
                  input    = { text = "derived-marker-${each.key}", pin = 7654321 }
                }
                resource "terraform_data" "counted" { count = 2 }
                module "child" { source = "./child" }
                """;
        String json = "{\"output\": {\"json\": {\"value\": [\"derived-marker-json\"]}}}";
        stacks.secret("files", Map.of("secret.tf", secretFile, "more.tf.json", json));
        TestStack stack = stacks.inline("literals", """
                output "local" { value = upper(local.word) }
                output "preset" { value = var.preset }
                output "optional" { value = var.settings.word }
                output "plain" { value = "visible" }
                """, """
                retryInterval: 1h
                applyPolicy: Manual
                source: {overlay: {child/main.tf: 'locals {}'}}
                vars: {settings: {}}
                filesFrom: [{secretRef: {name: files}, path: .}]
                outputs: {secretName: outputs}
                """);
        assertThat(verdict(stack).plan()).as(message(stack.status())).isNotNull();
        assertNoMarker(stack, stack.heldPlan());
        assertThat(stack.heldPlan().toString()).doesNotContain("7654321");
        stack.approve();
        assertThat(stack.awaitReady().outputs()).hasToString("{\"plain\":\"visible\"}");
        assertThat(stacks.secret("outputs").orElseThrow()).containsEntry("local", "DERIVED-MARKER-LOCAL");

        int line = (int) secretFile.lines().count();
        for (String mistake : List.of(
                "output \"a\" { value = derived-marker }",
                "output \"a\" { value = 1 derived-marker }",
                "output \"a\" { value = tonumber(\"derived-marker\") }",
                "output \"a\" { value = terraform_data.keyed[\"derived-marker\"] }",
                "terraform { required_version = \"derived-marker\" }",
                "data \"local_file\" \"a\" { filename = \"derived-marker\" }")) {
            stacks.secret("files", Map.of("secret.tf", secretFile + mistake));
            assertThat(message(stack.check()))
                    .as(mistake)
                    .contains("secret.tf:" + (line + 1))
                    .doesNotContain("derived-marker");
        }
        assertNoMarker(stack, "");
    }

    @Test
    void anOutputStaysHiddenInOtherStacksAndWhenItChangesOrGoes() {
        TestStack stack = stacks.inline("outputs", """
                variable "word" {}
                output "changed" { value = upper(var.word) }
                output "open" { value = "open" }
                output "removed" { value = { inner = [title(var.word)] } }
                output "truth" { value = var.word == "guess" }
                output "marked" {
                  value     = "derived-marker-sensitive"
                  sensitive = true
                }
                """, FROM_SECRET);
        stack.awaitReady();
        TestStack reader = stacks.inline("reader", """
                data "terraform_remote_state" "a" {
                  backend = "kubernetes"
                  config  = { secret_suffix = "outputs" }
                }
                output "changed" { value = data.terraform_remote_state.a.outputs.changed }
                output "marked" { value = data.terraform_remote_state.a.outputs.marked }
                output "plain" { value = length(keys(data.terraform_remote_state.a.outputs)) }
                output "open" { value = upper(data.terraform_remote_state.a.outputs.open) }
                locals { read = data.terraform_remote_state.a.outputs }
                output "computed" { value = strrev(local.read.changed) }
                output "sensitive" { value = strrev(local.read.marked) }
                output "truth" { value = local.read.truth }
                resource "terraform_data" "keyed" { for_each = toset([substr(local.read.marked, 0, 16)]) }
                """, "outputs: {secretName: read}");
        assertThat(reader.awaitReady().outputs()).hasToString("{\"open\":\"OPEN\",\"plain\":5}");
        assertThat(reader.check().outputs()).hasToString("{\"open\":\"OPEN\",\"plain\":5}");
        assertThat(stacks.secret("read").orElseThrow()).containsEntry("computed", "REKRAM-DEVIRED");
        assertNoMarker(reader, "");

        stack.patch("{suspend: true}")
                .edit("output \"changed\" { value = \"open\" }")
                .patch("{suspend: false, varsFrom: null, applyPolicy: Manual}")
                .await(Reasons.APPROVAL_REQUIRED);
        assertNoMarker(stack, stack.heldPlan());
        stack.approve();
        assertThat(stack.awaitReady().outputs()).hasToString("{\"changed\":\"open\"}");
    }

    private static void assertNoMarker(TestStack stack, Object more) {
        assertThat(List.of(
                        stack.status(),
                        stack.events(),
                        more,
                        Stacks.operator()
                                .log()
                                .lines()
                                .filter(line ->
                                        line.contains('"' + stack.stacks().namespace() + '"'))
                                .toList()))
                .allSatisfy(text -> assertThat(text.toString()).doesNotContainIgnoringCase("derived-marker"));
    }
}
