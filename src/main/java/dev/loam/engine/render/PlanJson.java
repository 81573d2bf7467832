package dev.loam.engine.render;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.loam.engine.analysis.BlockGraph;
import dev.loam.engine.plan.Action;
import dev.loam.engine.plan.OutputChange;
import dev.loam.engine.plan.Plan;
import dev.loam.engine.plan.PlanOptions;
import dev.loam.engine.plan.ResourceChange;
import dev.loam.engine.value.Value;
import dev.loam.engine.value.ValueJson;
import dev.loam.engine.value.ValuePath;
import dev.loam.engine.value.Values;
import java.io.IOException;
import java.io.Writer;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A plan in the JSON that {@code tofu show -json} prints. */
public final class PlanJson {
    private final Plan plan;
    private final Optional<BlockGraph> graph;
    private final JsonGenerator out;
    private final JsonValues values;
    private final JsonFields fields;
    private final boolean revealHidden;

    private PlanJson(Plan plan, Optional<BlockGraph> graph, JsonGenerator out, boolean revealHidden) {
        this.plan = plan;
        this.graph = graph;
        this.out = out;
        this.fields = new JsonFields(out);
        this.values = new JsonValues(out, revealHidden);
        this.revealHidden = revealHidden;
    }

    /**
     * The changes, without the configuration and the data sources that were read. Flushes the writer and leaves it open.
     *
     * @param revealHidden whether marked values are written, as tofu does, or nulled and flagged sensitive
     */
    public static void write(Plan plan, Writer out, boolean revealHidden) throws IOException {
        write(plan, Optional.empty(), out, revealHidden);
    }

    /** With those too. A constant in the configuration has no marks, so this form can hide nothing. */
    public static void writeWhole(Plan plan, BlockGraph graph, Writer out) throws IOException {
        write(plan, Optional.of(graph), out, true);
    }

    private static void write(Plan plan, Optional<BlockGraph> graph, Writer out, boolean revealHidden)
            throws IOException {
        JsonGenerator generator = ValueJson.generator(out);
        new PlanJson(plan, graph, generator, revealHidden).document();
        generator.writeRaw('\n');
        generator.flush();
    }

    private void document() throws IOException {
        out.writeStartObject();
        fields.versions("1.2");
        variables();
        StateJson state = new StateJson(plan, out, values);
        state.planned();
        resourceChanges("resource_drift", plan.options().mode() == PlanOptions.Mode.DESTROY ? List.of() : plan.drift());
        resourceChanges("resource_changes", plan.changes());
        outputChanges();
        state.prior(graph);
        if (graph.isPresent()) {
            out.writeFieldName("configuration");
            new ConfigurationJson(graph.get(), out).write();
            relevantAttributes(graph.get());
        }
        new ChecksJson(out).write(plan.checks());
        out.writeStringField(
                "timestamp",
                plan.options().time().truncatedTo(ChronoUnit.SECONDS).toString());
        out.writeBooleanField("errored", false);
        out.writeEndObject();
    }

    private void variables() throws IOException {
        if (plan.variables().isEmpty()) {
            return;
        }
        out.writeObjectFieldStart("variables");
        for (Map.Entry<String, Value> variable : new TreeMap<>(plan.variables()).entrySet()) {
            out.writeObjectFieldStart(variable.getKey());
            values.value("value", Values.ephemeralAsNull(variable.getValue()));
            out.writeEndObject();
        }
        out.writeEndObject();
    }

    private void resourceChanges(String field, List<ResourceChange> changes) throws IOException {
        if (changes.isEmpty()) {
            return;
        }
        out.writeArrayFieldStart(field);
        for (ResourceChange change : changes) {
            out.writeStartObject();
            fields.identity(change.instance(), change.provider());
            fields.optional("previous_address", change.movedFrom());
            fields.optional(
                    "module_address", Optional.of(change.instance().module()).filter(module -> !module.isRoot()));
            fields.optional("deposed", change.address().deposed());
            change(change);
            if (change.reason() != ResourceChange.Reason.NONE) {
                out.writeStringField("action_reason", JsonFields.lowerCase(change.reason()));
            }
            out.writeEndObject();
        }
        out.writeEndArray();
    }

    private void change(ResourceChange change) throws IOException {
        Value before = values.before(change);
        Value after = Secrecy.after(change);
        out.writeObjectFieldStart("change");
        actions(change.action());
        values.value("before", before);
        values.value("after", after);
        values.unknowns("after_unknown", after.isWhollyKnown() ? Value.object(Map.of()) : after);
        values.sensitivity("before_sensitive", before);
        values.sensitivity("after_sensitive", after);
        if (!change.replacePaths().isEmpty()) {
            out.writeArrayFieldStart("replace_paths");
            for (ValuePath path : change.replacePaths()) {
                path(path, before, after);
            }
            out.writeEndArray();
        }
        if (change.importId().isPresent()) {
            out.writeObjectFieldStart("importing");
            fields.optional("id", change.importId().filter(id -> revealHidden || !Secrecy.betrays(id, change)));
            out.writeEndObject();
        }
        out.writeEndObject();
    }

    /** Ends at a concealed value, whose keys are part of the secret. */
    private void path(ValuePath path, Value before, Value after) throws IOException {
        out.writeStartArray();
        ValuePath walked = ValuePath.ROOT;
        for (ValuePath.Step step : path.steps()) {
            if (Stream.concat(walked.find(before).stream(), walked.find(after).stream())
                    .anyMatch(values::conceals)) {
                break;
            }
            switch (step) {
                case ValuePath.Attribute(String name) -> out.writeString(name);
                case ValuePath.Index(Value key) -> values.value(key);
            }
            walked = walked.then(step);
        }
        out.writeEndArray();
    }

    private void relevantAttributes(BlockGraph known) throws IOException {
        Set<RelevantAttributes.Attribute> attributes = RelevantAttributes.of(plan, known);
        if (attributes.isEmpty()) {
            return;
        }
        out.writeArrayFieldStart("relevant_attributes");
        for (RelevantAttributes.Attribute attribute : attributes) {
            out.writeStartObject();
            out.writeStringField("resource", attribute.resource().toString());
            out.writeFieldName("attribute");
            path(attribute.path(), Value.NULL, Value.NULL);
            out.writeEndObject();
        }
        out.writeEndArray();
    }

    private void outputChanges() throws IOException {
        if (plan.outputs().isEmpty()) {
            return;
        }
        out.writeObjectFieldStart("output_changes");
        for (OutputChange output : plan.outputs()) {
            boolean sensitive = values.isSensitive(output.before()) || values.isSensitive(output.after());
            out.writeObjectFieldStart(output.name());
            actions(output.action());
            values.value("before", values.before(output));
            values.value("after", output.after());
            values.unknowns("after_unknown", output.after().isWhollyKnown() ? Value.NULL : output.after());
            out.writeBooleanField("before_sensitive", sensitive);
            out.writeBooleanField("after_sensitive", sensitive);
            out.writeEndObject();
        }
        out.writeEndObject();
    }

    private void actions(Action action) throws IOException {
        String[] words = switch (action) {
            case NO_OP -> new String[] {"no-op"};
            case DELETE_THEN_CREATE -> new String[] {"delete", "create"};
            case CREATE_THEN_DELETE -> new String[] {"create", "delete"};
            case CREATE, READ, UPDATE, DELETE, FORGET -> new String[] {JsonFields.lowerCase(action)};
        };
        out.writeFieldName("actions");
        out.writeArray(words, 0, words.length);
    }
}
