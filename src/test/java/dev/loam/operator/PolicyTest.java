package dev.loam.operator;

import static dev.loam.testing.TestStack.message;
import static dev.loam.testing.TestStack.reason;
import static dev.loam.testing.TestStack.risks;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.loam.api.Annotations;
import dev.loam.api.Condition;
import dev.loam.api.Reasons;
import dev.loam.api.StackStatus;
import dev.loam.testing.Stacks;
import dev.loam.testing.TestStack;
import org.junit.jupiter.api.Test;

class PolicyTest {
    private final Stacks stacks = Stacks.shared();
    private final Roles roles = Roles.connect(stacks);

    @Test
    void safeHoldsADeleteAndAutoOnlyTheDeleteOfEverything() {
        TestStack stack =
                stacks.inline("roles", roles.of("a", "b") + "resource \"terraform_data\" \"x\" {}", Roles.SPEC);
        stack.awaitReady();
        assertThat(stack.edit(roles.of("a", "b")).awaitReady().state().resources())
                .isEqualTo(2);

        StackStatus held = stack.edit(roles.of("a")).await(Reasons.APPROVAL_REQUIRED);
        assertThat(risks(held)).containsExactly("Destructive");
        assertThat(held.holds(Condition.STALLED)).isTrue();
        assertThat(message(held))
                .contains("postgresql_role.b would be deleted", held.plan().id());
        assertThat(stack.patch("applyPolicy: Auto").awaitReady().plan()).isNull();

        assertThat(risks(stack.edit(roles.of("other")).await(Reasons.APPROVAL_REQUIRED)))
                .containsExactly("DeletesEverything", "Destructive");
        assertThat(roles.existing()).containsExactly("a");
    }

    @Test
    void manualAppliesExactlyThePlanThatWasApproved() {
        String stamped =
                "output \"at\" { value = terraform_data.at.output }\nresource \"terraform_data\" \"at\" { input = plantimestamp() }\n";
        TestStack stack = stacks.inline("roles", roles.of("a") + stamped, Roles.SPEC + "applyPolicy: Manual");
        String first = stack.await(Reasons.APPROVAL_REQUIRED).plan().id();
        String checked = stack.status().lastCheckTime();
        stack.patch("interval: 1s")
                .await("a later check", status -> !checked.equals(status.lastCheckTime()) && status.plan() != null);
        assertThat(stack.patch("interval: 1h").check().plan().id()).isEqualTo(first);

        stack.edit(roles.of("a", "b") + stamped);
        StackStatus stale = stack.patch("approvedPlan: " + first).await(Reasons.APPROVAL_REQUIRED);
        assertThat(stale.plan().id()).isNotEqualTo(first);
        assertThat(message(stale)).contains("is for another plan");
        assertThat(roles.existing()).isEmpty();
        assertThat(stack.state().exists()).isFalse();

        stack.approve();
        stack.awaitReady();
        assertThat(roles.existing()).containsExactly("a", "b");
    }

    @Test
    void planOnlyAppliesNothingApprovedOrNot() {
        TestStack stack = stacks.inline("roles", roles.of("a"), Roles.SPEC + "applyPolicy: PlanOnly");
        StackStatus held = stack.await(Reasons.PLAN_ONLY);
        assertThat(stack.heldPlan().json()).contains("\"actions\":[\"create\"]");
        assertThat(reason(stack.patch("approvedPlan: " + held.plan().id()).check()))
                .isEqualTo(Reasons.PLAN_ONLY);
        assertThat(roles.existing()).isEmpty();
    }

    @Test
    void reportedDriftWaitsWhateverCommitComesAndItsApprovalWorksOnce() {
        TestStack stack = stacks.inline("roles", roles.of("a"), Roles.SPEC + "driftPolicy: Report");
        stack.awaitReady();
        roles.setLimit("a", 99);
        StackStatus drifted = stack.check();
        assertThat(drifted.conditions())
                .filteredOn(Condition::holds)
                .extracting(Condition::type)
                .containsExactly(Condition.READY, Condition.DRIFTED);
        StackStatus unrelated =
                stack.patch("source: {overlay: {README.md: text}}").awaitReady();
        assertThat(unrelated.plan()).isEqualTo(drifted.plan());

        String id = stack.approve();
        assertThat(stack.check().holds(Condition.DRIFTED)).isFalse();
        assertThat(roles.limit("a")).isEqualTo(5);
        roles.setLimit("a", 99);
        assertThat(stack.check().plan().id()).isNotEqualTo(id);

        assertThat(stack.edit(roles.of("a", "b"))
                        .await(Reasons.APPROVAL_REQUIRED)
                        .holds(Condition.DRIFTED))
                .isTrue();
        assertThat(roles.limit("a")).isEqualTo(99);
        StackStatus adopted = stack.edit(roles.of("b") + roles.block("a", "connection_limit = 99"))
                .awaitReady();
        assertThat(adopted.holds(Condition.DRIFTED)).isFalse();
        assertThat(roles.existing()).containsExactly("a", "b");
    }

    @Test
    void driftThatWasNotYetReportedIsNotUndoneByACommitEither() {
        TestStack stack = stacks.inline("roles", roles.of("a"), Roles.SPEC + "driftPolicy: Report");
        stack.awaitReady();
        roles.setLimit("a", 99);
        assertThat(message(stack.edit(roles.of("a", "b")).await(Reasons.APPROVAL_REQUIRED)))
                .contains("would undo drift");
    }

    @Test
    void aPerpetualDiffStops() {
        TestStack stack = stacks.inline(
                "clock", "resource \"terraform_data\" \"clock\" { input = { at = uuid() } }", "applyPolicy: Auto");
        stack.awaitReady();
        StackStatus stopped = stack.check();
        assertThat(reason(stopped)).isEqualTo(Reasons.NOT_CONVERGING);
        assertThat(message(stopped)).contains("terraform_data.clock", "input");
        assertThat(stack.check().state().serial()).isEqualTo(stopped.state().serial());
        stack.edit("resource \"terraform_data\" \"clock\" { input = { at = 1 } }")
                .awaitReady();
    }

    @Test
    void aNameThatIsTakenIsHeldWithTheImportThatAdoptsIt() {
        Roles.server().sql("create role " + roles.name("a"));
        TestStack stack = stacks.inline("roles", roles.of("a"), Roles.SPEC + "applyPolicy: Auto");
        StackStatus held = stack.await(Reasons.APPROVAL_REQUIRED);
        assertThat(risks(held)).containsExactly("NameTaken");
        String advice = held.plan().risks().getFirst().message();
        stack.edit(roles.of("a") + advice.substring(advice.indexOf("import {")) + "\n")
                .awaitReady();
        assertThat(roles.limit("a")).isEqualTo(5);
    }

    @Test
    void aProviderThatPointsElsewhereIsHeldOnDeletionToo() {
        TestStack stack =
                stacks.inline("roles", roles.of("a"), Roles.SPEC + "applyPolicy: Auto\ndeletionPolicy: Destroy");
        stack.awaitReady();
        assertThat(stack.patch("env: [{name: PGCONNECT_TIMEOUT, value: '100'}]")
                        .awaitReady()
                        .history())
                .hasSize(1);

        stacks.secret("postgres", Roles.otherServer().environment());
        assertThat(risks(stack.await(Reasons.APPROVAL_REQUIRED))).containsExactly("PointsElsewhere");
        assertThat(risks(stack.delete().await(Reasons.APPROVAL_REQUIRED))).containsExactly("PointsElsewhere");
        assertThat(roles.existing(Roles.otherServer())).isEmpty();

        stacks.secret("postgres", Roles.server().environment());
        stack.awaitGone();
        assertThat(roles.existing()).isEmpty();
    }

    @Test
    void oneObjectThatIsGoneComesBackButNotAllAtOnce() {
        TestStack stack = stacks.inline("roles", roles.of("a", "b", "c"), Roles.SPEC);
        stack.awaitReady();
        roles.drop("a");
        assertThat(stack.check().holds(Condition.READY)).isTrue();
        roles.drop("a", "b", "c");
        assertThat(risks(stack.check())).containsExactly("PointsElsewhere");
        stack.approve();
        stack.awaitReady();
        assertThat(roles.existing()).hasSize(3);
    }

    @Test
    void aProviderInstanceLeavesInOneEditWithItsResources() {
        String configuration = Roles.PROVIDER + """
                variable "ports" { type = map(number) }
                provider "postgresql" {
                  alias    = "server"
                  for_each = var.ports
                  port     = each.value
                }
                resource "postgresql_role" "a" {
                  for_each = toset(keys(var.ports))
                  provider = postgresql.server[each.key]
                  name     = "%s"
                }
                """.formatted(roles.name("a"));
        TestStack stack = stacks.inline(
                "roles",
                configuration,
                Roles.SPEC
                        + "applyPolicy: Auto\nvars: {ports: {one: %d, two: %d}}"
                                .formatted(
                                        Roles.server().port(),
                                        Roles.otherServer().port()));
        stack.awaitReady();
        assertThat(roles.existing(Roles.otherServer())).containsExactly("a");
        stack.patch("vars: {ports: {two: null}}").awaitReady();
        assertThat(roles.existing(Roles.otherServer())).isEmpty();
        assertThat(roles.existing()).containsExactly("a");
    }

    @Test
    void aReplaceRequestActsOnceEvenForAStackThatIsMadeAgain() {
        String configuration =
                "resource \"random_id\" \"a\" {\n for_each = toset([\"x,y@z\"])\n byte_length = 8\n}\noutput \"id\" { value = random_id.a[\"x,y@z\"].hex }";
        String request = "random_id.a[\"x,y@z\"]@1";
        TestStack stack = stacks.inline("ids", configuration);
        JsonNode first = stack.awaitReady().outputs();
        stack.annotate(Annotations.REPLACE, request).approve();
        JsonNode second = stack.awaitReady().outputs();
        assertThat(second).isNotEqualTo(first);
        assertThat(stack.check().plan()).isNull();

        stack.delete().awaitGone();
        stacks.inline("ids", configuration, "applyPolicy: Auto").annotate(Annotations.REPLACE, request);
        assertThat(stack.check().outputs()).isEqualTo(second);
    }

    @Test
    void targetsAndExcludesLimitWhatIsApplied() {
        TestStack stack = stacks.inline("roles", roles.of("a", "b", "c"), Roles.SPEC + "targets: [postgresql_role.b]");
        stack.awaitReady();
        assertThat(roles.existing()).containsExactly("b");
        assertThat(message(stack.patch("targets: ['not an address']").await(Reasons.INVALID_CONFIGURATION)))
                .contains("spec.targets");
        stack.patch("{targets: [], excludes: [postgresql_role.a]}").awaitReady();
        assertThat(roles.existing()).containsExactly("b", "c");
    }
}
