package dev.loam.operator;

import static dev.loam.testing.TestStack.message;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.api.Condition;
import dev.loam.api.Reasons;
import dev.loam.api.StackStatus;
import dev.loam.testing.Stacks;
import dev.loam.testing.TestStack;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.Map;
import org.junit.jupiter.api.Test;

class InputsTest {
    private final Stacks stacks = Stacks.shared();

    @Test
    void variablesComeFromFilesThenObjectsThenVars() {
        stacks.configMap("first", Map.of("b", "first", "c", "first", "d", "first", "not-a-variable", "x"));
        stacks.configMap("second", Map.of("other", "second", "zones", "[\"a\", \"b\"]"));
        TestStack stack = stacks.inline("vars", """
                variable "a" {}
                variable "b" {}
                variable "c" {}
                variable "d" {}
                variable "e" {}
                variable "zones" { type = list(string) }
                variable "account" { type = string }
                variable "public" { type = string }
                output "all" { value = [var.a, var.b, var.c, var.d, var.e, var.zones[1], var.account, var.public] }
                """, """
                source: {overlay: {prod.tfvars: "a = \\"file\\"\\nb = \\"file\\""}}
                varFiles: [prod.tfvars]
                varsFrom:
                  - configMapRef: {name: first}
                  - {configMapRef: {name: second}, items: [{key: other, as: c}, {key: zones}]}
                  - secretRef: {name: absent, optional: true}
                vars: {d: vars, account: 123456789012, public: true}
                env: [{name: TF_VAR_a, value: env}, {name: TF_VAR_e, value: env}]
                """);
        assertThat(stack.awaitReady().outputs().get("all"))
                .hasToString("[\"file\",\"first\",\"second\",\"vars\",\"env\",\"b\",\"123456789012\",\"true\"]");
    }

    @Test
    void aChangedInputStartsARunByItself() {
        TestStack stack = stacks.create("watched", """
                source: {configMapRef: {name: source}}
                varsFrom: [{secretRef: {name: values}}]
                outputs: {secretName: outputs}
                retryInterval: 1h
                interval: 1h
                """);
        assertThat(message(stack.await(Reasons.INPUT_MISSING))).contains("Secret values", "spec.varsFrom");
        stacks.secret("values", Map.of("word", "first-value"));
        stack.await("the next missing input", status -> message(status).contains("ConfigMap source"));
        stacks.configMap("source", Map.of("main.tf", "variable \"word\" {}\noutput \"word\" { value = var.word }"));
        long serial = stack.awaitReady().state().serial();

        stacks.secret("values", Map.of("word", "second-value"));
        stack.await(
                "a second apply",
                status -> status.holds(Condition.READY) && status.state().serial() > serial);
        assertThat(stacks.secret("outputs")).contains(Map.of("word", "second-value"));
    }

    @Test
    void theConfigurationCanBeWrittenAsYamlAndKnowsItsWorkspace() {
        TestStack stack = stacks.create("yaml", """
                source:
                  config:
                    resource: {terraform_data: {a: {input: 3}}}
                    output: {twice: {value: "${terraform_data.a.output * 2}"}, place: {value: "${terraform.workspace}"}}
                state: {workspace: prod, suffix: net}
                """);
        assertThat(stack.awaitReady().outputs()).hasToString("{\"place\":\"prod\",\"twice\":6}");
        assertThat(stack.status().state().name()).isEqualTo("tfstate-prod-net");
    }

    @Test
    void childrenGetTheStacksEnvironmentAndTokensAndNothingOfTheOperators() {
        stacks.serviceAccount("deployer");
        stacks.configMap("settings", Map.of("ONE", "1", "TWO", "2"));
        TestStack stack = stacks.inline("env", """
                resource "terraform_data" "dump" {
                  provisioner "local-exec" { command = "env > env.txt; cut -d. -f2 $WEB_TOKEN > claims.txt" }
                }
                data "local_file" "dump" {
                  for_each   = toset(["env", "claims"])
                  filename   = "${each.key}.txt"
                  depends_on = [terraform_data.dump]
                }
                output "env" { value = data.local_file.dump["env"].content }
                output "claims" { value = data.local_file.dump["claims"].content }
                """, """
                envFrom: [{configMapRef: {name: settings}, prefix: X_}]
                env: [{name: X_TWO, value: "$(X_ONE)$$(X_ONE)"}, {name: KEY, valueFrom: {configMapKeyRef: {name: settings, key: TWO}}}]
                serviceAccountName: deployer
                serviceAccountTokens: [{audience: sts.example.test, env: WEB_TOKEN}]
                outputs: {secretName: outputs}
                """);
        stack.awaitReady();
        Map<String, String> outputs = stacks.secret("outputs").orElseThrow();
        assertThat(outputs.get("env").lines())
                .contains("X_ONE=1", "X_TWO=1$(X_ONE)", "KEY=2")
                .noneMatch(line -> line.startsWith("LOAM_") || line.startsWith("JAVA_"));
        assertThat(new String(
                        Base64.getUrlDecoder().decode(outputs.get("claims").strip()), StandardCharsets.UTF_8))
                .contains(
                        "\"aud\":[\"sts.example.test\"]", "system:serviceaccount:" + stacks.namespace() + ":deployer");
    }

    @Test
    void theOutputsSecretMustBeTheStacksOwn() {
        stacks.secret("taken", Map.of("key", "value"));
        TestStack stack = stacks.inline(
                "outputs",
                "resource \"terraform_data\" \"a\" {}\noutput \"a\" { value = 1 }",
                "outputs: {secretName: taken}");
        StackStatus refused = stack.await(Reasons.INVALID_CONFIGURATION);
        assertThat(message(refused)).contains("is not this Stack's");
        assertThat(refused.state().resources()).isZero();
        assertThat(stacks.secret("taken")).contains(Map.of("key", "value"));

        stack.patch("outputs: {secretName: own}").awaitReady();
        stacks.secret("own", Map.of("a", "tampered"));
        stack.check();
        assertThat(stacks.secret("own")).contains(Map.of("a", "1"));
        assertThat(message(stacks.inline("odd", "output \"größe\" { value = 1 }", "outputs: {secretName: odd}")
                        .await(Reasons.APPLY_FAILED)))
                .contains("data[größe]")
                .doesNotContain("StatusDetails");
        stack.patch("outputs: {secretName: renamed}").awaitReady();
        assertThat(stacks.secret("own")).isEmpty();
    }

    @Test
    void aChainOfThreeIsMadeChangedAndDeletedInOrder() {
        Roles roles = Roles.connect(stacks);
        String destroy = Roles.SPEC + "deletionPolicy: Destroy\nretryInterval: 1h\ninterval: 1h\n";
        String link =
                "variable \"limit\" { type = number }\noutput \"next\" { value = var.limit + 1 }\n" + Roles.PROVIDER;
        String from = "varsFrom: [{stackRef: {name: %s}, items: [{key: next, as: limit}]}]";
        TestStack c = stacks.inline(
                "c", link + roles.block("c", "connection_limit = var.limit"), destroy + from.formatted("b"));
        TestStack b = stacks.inline(
                "b", link + roles.block("b", "connection_limit = var.limit"), destroy + from.formatted("a"));
        assertThat(message(b.await(Reasons.DEPENDENCY_NOT_READY))).contains("Stack a", "does not exist");
        TestStack a = stacks.inline(
                "a", link + roles.block("a", "connection_limit = var.limit"), destroy + "vars: {limit: 1}");
        assertThat(c.awaitReady().outputs().get("next").asInt()).isEqualTo(4);

        a.patch("vars: {limit: 11}");
        c.await(
                "new outputs",
                status -> status.holds(Condition.READY)
                        && status.outputs().get("next").asInt() == 14);
        assertThat(roles.limit("c")).isEqualTo(13);

        assertThat(message(a.delete().await(Reasons.DELETION_BLOCKED))).contains("must go first: b");
        b.delete().await(Reasons.DELETION_BLOCKED);
        assertThat(roles.existing()).containsExactly("a", "b", "c");
        c.delete();
        a.awaitGone();
        assertThat(roles.existing()).isEmpty();
    }

    @Test
    void aCycleIsNamedAndDoesNotBlockDeletion() {
        TestStack first = stacks.inline(
                "first", "locals {}", "{dependsOn: [{name: second}], deletionPolicy: Destroy, retryInterval: 1s}");
        TestStack second =
                stacks.inline("second", "locals {}", "{dependsOn: [{name: first}], deletionPolicy: Destroy}");
        assertThat(message(second.await(Reasons.INVALID_CONFIGURATION))).contains("second -> first -> second");
        assertThat(message(first.await(Reasons.INVALID_CONFIGURATION))).contains("first -> second -> first");
        first.delete().awaitGone();
    }
}
