package dev.loam.operator;

import static dev.loam.testing.TestStack.message;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.api.Reasons;
import dev.loam.api.StackStatus;
import dev.loam.testing.Stacks;
import dev.loam.testing.TestStack;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Plants markers, and looks for them in all that a person without the right to read Secrets can see, and in held plans. */
class SecrecyTest {
    private final Stacks stacks = Stacks.shared();

    @Test
    void whatCameFromASecretShowsNowhereEvenAfterItHasChanged() {
        stacks.secret("values", Map.of("word", "marker-one", "names", "marker-two,marker-three"));
        TestStack stack = stacks.inline(
                "leaky",
                """
                variable "word" {}
                variable "names" {}
                resource "random_pet" "echo" { prefix = var.word }
                resource "random_id" "keyed" {
                  for_each    = toset(split(",", upper(var.names)))
                  byte_length = 1
                }
                output "direct" { value = var.word }
                output "derived" { value = strrev(var.word) }
                output "echoed" { value = random_pet.echo.id }
                output "plain" { value = "visible" }
                """,
                "{varsFrom: [{secretRef: {name: values}}], applyPolicy: Manual, outputs: {secretName: outputs}}");
        assertThat(stack.await(Reasons.APPROVAL_REQUIRED).plan().changes())
                .extracting(StackStatus.Change::address)
                .contains("random_id.keyed[\"(hidden)\"]");
        assertNoMarker(stack, stack.heldPlan());
        stack.approve();
        assertThat(stack.awaitReady().outputs()).hasToString("{\"plain\":\"visible\"}");
        assertThat(stacks.secret("outputs").orElseThrow()).containsEntry("direct", "marker-one");
        assertThat(stack.check().outputs()).hasToString("{\"plain\":\"visible\"}");

        TestStack downstream = stacks.inline(
                "downstream",
                "variable \"derived\" {}\noutput \"copy\" { value = var.derived }",
                "varsFrom: [{stackRef: {name: leaky}}]");
        assertThat(downstream.awaitReady().outputs()).isNull();

        stacks.secret("values", Map.of("word", "marker-four", "names", "marker-five"));
        assertThat(stack.await(Reasons.APPROVAL_REQUIRED).plan().destroy()).isEqualTo(3);
        assertNoMarker(stack, stack.heldPlan());
        stack.patch("varsFrom: null").edit("locals {}").await(Reasons.APPROVAL_REQUIRED);
        assertNoMarker(stack, stack.heldPlan());
    }

    @Test
    void errorsAndPrintedLinesHideSecretsAndControlCharacters() {
        stacks.secret("values", Map.of("TOKEN", "marker-token", "TF_VAR_size", "marker-size"));
        TestStack stack = stacks.inline("errors", """
                variable "size" {}
                resource "random_id" "a" { byte_length = var.size }
                """, "envFrom: [{secretRef: {name: values}}]");
        assertThat(message(stack.await(Reasons.PLAN_FAILED))).contains("main.tf:2");
        assertNoMarker(stack, "");

        stack.edit("""
                data "external" "a" { program = ["sh", "-c", "echo bad token $TOKEN >&2; exit 1"] }
                """);
        assertThat(message(stack.await(Reasons.PLAN_FAILED))).contains("bad token (hidden)");

        stack.edit("""
                resource "terraform_data" "a" {
                  provisioner "local-exec" { command = "printf '\\\\033[2Jgot %s\\\\n' $TOKEN; exit 1" }
                }
                """);
        assertThat(message(stack.await(Reasons.APPLY_FAILED)))
                .contains("got (hidden)")
                .doesNotContain("\u001b");
        assertThat(Stacks.operator().log()).contains("got (hidden)");
        assertNoMarker(stack, "");

        stack.edit("""
                resource "terraform_data" "a" {
                  provisioner "local-exec" { command = "echo u:$TOKEN | base64; echo $TOKEN | od -An -tx1; exit 1" }
                }
                """);
        assertThat(message(stack.await(Reasons.APPLY_FAILED)))
                .containsPattern("\\(hidden\\)=*\\s+\\(hidden\\)")
                .doesNotContain("dTptYXJr", "6d 61");
    }

    @Test
    void aSettingThatMovesOutOfASecretShowsAgain() {
        stacks.secret("values", Map.of("region", "eu-west-1"));
        TestStack stack = stacks.inline(
                "moved",
                "variable \"region\" {}\noutput \"region\" { value = var.region }",
                "varsFrom: [{secretRef: {name: values}}]");
        assertThat(stack.awaitReady().outputs()).isNull();
        assertThat(stack.patch("{varsFrom: null, vars: {region: eu-west-1}}")
                        .awaitReady()
                        .outputs())
                .hasToString("{\"region\":\"eu-west-1\"}");
    }

    private void assertNoMarker(TestStack stack, Object more) {
        assertThat(List.of(
                        stack.status(),
                        stack.events(),
                        more,
                        Stacks.operator().log(),
                        Stacks.operator().metrics()))
                .allSatisfy(text ->
                        assertThat(text.toString().toLowerCase(Locale.ROOT)).doesNotContain("marker-", "-rekram"));
    }
}
