package dev.loam.engine.render;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.engine.address.Addresses;
import dev.loam.engine.address.ObjectAddress;
import dev.loam.engine.address.ResourceBlock;
import dev.loam.engine.address.ResourceInstance;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.hcl.LocalsScope;
import dev.loam.engine.plan.Action;
import dev.loam.engine.plan.NameCheck;
import dev.loam.engine.plan.Plan;
import dev.loam.engine.plan.PlanOptions;
import dev.loam.engine.plan.ResourceChange;
import dev.loam.engine.provider.ProviderSchema;
import dev.loam.engine.schema.Schema;
import dev.loam.engine.state.Snapshot;
import dev.loam.engine.state.State;
import dev.loam.engine.value.Bytes;
import dev.loam.engine.value.Conversion;
import dev.loam.engine.value.Mark;
import dev.loam.engine.value.Type;
import dev.loam.engine.value.Value;
import java.io.IOException;
import java.io.StringWriter;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** What Loam shows beyond tofu, and what it must never show. */
class RenderingTest {
    private static final Schema RULE = new Schema(Map.of("port", Schema.Attribute.of(Type.NUMBER)), Map.of());
    private static final Schema SCHEMA = new Schema(
            Map.of(
                    "data",
                    Schema.Attribute.of(Type.DYNAMIC),
                    "once",
                    Schema.Attribute.of(Type.STRING, Schema.Flag.WRITE_ONLY),
                    "password",
                    Schema.Attribute.of(Type.STRING, Schema.Flag.SENSITIVE),
                    "nested",
                    Schema.Attribute.of(new Schema.Nested(RULE, Schema.Nesting.LIST, 0, 0), Set.of())),
            Map.of("rule", new Schema.Nested(RULE, Schema.Nesting.SET, 0, 0)));
    private static final LocalsScope SCOPE = new LocalsScope(
            Map.of("unknown", Value.UNKNOWN, "secret", Value.of("hunter2").marked(Mark.SECRET)));

    private static Value object(String attributes) {
        return attributes == null
                ? Value.nullOf(SCHEMA.type())
                : Conversion.convert(
                        SCOPE.evaluate(
                                "merge({ data = null, once = null, password = null, nested = null, rule = [] }, { "
                                        + attributes + " })"),
                        SCHEMA.type());
    }

    private static ResourceChange change(String address, Action action, String before, String after) {
        return new ResourceChange(
                ObjectAddress.current(Addresses.resourceInstance(address)),
                Optional.empty(),
                Addresses.providerInstance("provider[\"registry.opentofu.org/hashicorp/x\"]"),
                new ProviderSchema.ResourceType("x_y", 0, SCHEMA),
                action,
                ResourceChange.Reason.NONE,
                object(before),
                object(after),
                List.of(),
                Optional.empty(),
                Bytes.EMPTY,
                false);
    }

    private static Plan plan(ResourceChange change, Map<ResourceInstance, NameCheck> names, List<Diagnostic> deferred) {
        return new Plan(
                PlanOptions.of(PlanOptions.Mode.NORMAL),
                Snapshot.NONE,
                State.EMPTY,
                List.of(change),
                List.of(),
                List.of(),
                List.of(),
                deferred,
                names,
                Map.of(),
                Map.of("token", SCOPE.evaluate("local.secret")),
                List.of());
    }

    private static Plan update(String before, String after) {
        return plan(change("x_y.z", Action.UPDATE, before, after), Map.of(), List.of());
    }

    private static String text(String before, String after) {
        return PlanText.render(update(before, after), false);
    }

    private static String json(Plan plan, boolean revealHidden) throws IOException {
        StringWriter out = new StringWriter();
        PlanJson.write(plan, out, revealHidden);
        return out.toString();
    }

    @Test
    void neitherAHiddenValueNorTheOneItReplacesShows() throws IOException {
        Map<String, String> edits = Map.of(
                "data = \"hunter1\"", "data = local.secret",
                "data = { a = \"hunter1\" }", "data = { a = local.secret }",
                "data = { old = \"hunter1\" }", "data = { new = local.secret }",
                "data = [\"a\", \"hunter1\"]", "data = [local.secret]",
                "data = [\"hunter1\", \"a\"]", "data = [\"a\", local.secret]",
                "data = toset([\"hunter1\"])", "data = toset([local.secret])",
                "data = { hunter1 = 1 }", "data = [local.secret]",
                "data = sensitive(\"hunter2\")", "data = null",
                "password = \"hunter1\"", "password = \"hunter2\"");
        for (Map.Entry<String, String> edit : edits.entrySet()) {
            Plan plan = update(edit.getKey(), edit.getValue());
            assertThat(PlanText.render(plan, false))
                    .contains("(sensitive value)")
                    .doesNotContain("hunter");
            assertThat(json(plan, false)).doesNotContain("hunter");
        }
    }

    @Test
    void theSecretMarkIsNoSensitivityWhenRevealing() throws IOException {
        Plan plan = update("data = 1", "data = local.secret");
        assertThat(json(plan, true))
                .contains("\"data\":\"hunter2\"", "\"after_sensitive\":{\"password\":true,\"rule\":[]}");
        assertThat(json(plan, false)).contains("\"after_sensitive\":{\"data\":true,\"password\":true,\"rule\":[]}");
    }

    @Test
    void eachUnknownShowsInItsPlace() {
        assertThat(text("", "rule = local.unknown")).contains("+ rule (known after apply)");
        assertThat(text("rule = [{ port = 1 }]", "rule = local.unknown"))
                .contains("- port = 1 -> null", "+ rule (known after apply)");
        assertThat(text("rule = [{ port = 1 }]", "rule = [{ port = 1 }, local.unknown]"))
                .contains("+ rule (known after apply)", "(1 unchanged block hidden)");
        assertThat(text("", "rule = [{ port = local.unknown }, { port = local.unknown }]")
                        .split("port = \\(known after apply\\)", -1))
                .hasSize(3);
        assertThat(text("nested = [{ port = 1 }]", "nested = [{ port = local.unknown }, local.unknown]"))
                .contains("~ port = 1 -> (known after apply)", "+ (known after apply),");
    }

    @Test
    void aChangeOfWhiteSpaceOrEmptinessShows() {
        assertThat(text("data = \"a\\nb\"", "data = \"a\\nb\\n\"")).contains("~ data = \"a\\nb\" -> \"a\\nb\\n\"");
        assertThat(text("", "data = \"\"")).contains("+ data = \"\"");
    }

    @Test
    void aWriteOnlyAttributeIsNamed() {
        assertThat(text("data = 1", "data = 2")).contains("~ once = (write-only attribute)");
    }

    @Test
    void controlCharactersAreHarmless() {
        String text = PlanText.render(
                plan(
                        change(
                                "x_y.z[\"\\u001b\"]",
                                Action.CREATE,
                                null,
                                "data = { \"\\u001b[2J\" = \"\\u001b]0;\\r\", b = \"x\\n\\u001b[1A\\r\\u202e.\" }"),
                        Map.of(),
                        List.of()),
                false);
        assertThat(text).contains("\\u001b[1A").doesNotContain("\33", "\r", "\u202e");
    }

    @Test
    void takenNamesAndDeferredParts() {
        ResourceChange create = change("module.m[\"a\"].x_y.z", Action.CREATE, null, "data = local.secret");
        assertThat(PlanText.render(
                        plan(
                                create,
                                Map.of(create.instance(), new NameCheck.Taken("a${b}")),
                                List.of(Diagnostic.warning("The count is unknown", ""))),
                        false))
                .contains(
                        "  import {\n    to = module.m[\"a\"].x_y.z\n    id = \"a$${b}\"\n  }\n",
                        "  - The count is unknown\n");
        assertThat(PlanText.render(
                        plan(create, Map.of(create.instance(), new NameCheck.Taken("db/hunter2")), List.of()), false))
                .contains("id = (sensitive value)");
    }

    @Test
    void diagrams() {
        Map<ResourceBlock, Set<ResourceBlock>> graph =
                Map.of(Addresses.resourceBlock("x_y.end"), Set.of(Addresses.resourceBlock("module.m.x_y.a")));
        List<ResourceChange> changes = List.of(
                change("x_y.end[0]", Action.CREATE, null, ""),
                change("x_y.end[1]", Action.DELETE, "", null),
                change("x_y.orphan", Action.DELETE, "", null));
        assertThat(GraphText.mermaid(graph, changes)).startsWith("""
                flowchart RL
                  n0["module.m.x_y.a"]:::unchanged
                  n1["x_y.end<br>1 to create, 1 to destroy"]:::destroy
                  n2["x_y.orphan<br>1 to destroy"]:::destroy
                  n1 --> n0
                  classDef unchanged""");
        assertThat(GraphText.dot(graph, changes))
                .contains("n1 [label=\"x_y.end\\n1 to create, 1 to destroy\", fillcolor=\"#fbc6c6\"];", "n1 -> n0;");
    }
}
