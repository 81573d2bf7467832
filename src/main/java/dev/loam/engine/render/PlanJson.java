package dev.loam.engine.render;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.loam.engine.address.InstanceKey;
import dev.loam.engine.address.ModuleInstance;
import dev.loam.engine.address.ResourceInstance;
import dev.loam.engine.plan.Action;
import dev.loam.engine.plan.OutputChange;
import dev.loam.engine.plan.Plan;
import dev.loam.engine.plan.PlanOptions;
import dev.loam.engine.plan.ResourceChange;
import dev.loam.engine.value.Mark;
import dev.loam.engine.value.Value;
import dev.loam.engine.value.ValueJson;
import dev.loam.engine.value.ValuePath;
import dev.loam.engine.value.Values;
import java.io.IOException;
import java.io.Writer;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** A plan in the JSON that {@code tofu show -json} prints. */
public final class PlanJson {
    /** The release whose language and formats these are; policy tools read it. */
    private static final String LANGUAGE_VERSION = "1.11.5";

    private final Plan plan;
    private final JsonGenerator out;
    private final JsonValues values;
    private final boolean revealHidden;

    private PlanJson(Plan plan, JsonGenerator out, boolean revealHidden) {
        this.plan = plan;
        this.out = out;
        this.values = new JsonValues(out, revealHidden);
        this.revealHidden = revealHidden;
    }

    /**
     * Flushes the writer and leaves it open.
     *
     * @param revealHidden whether marked values are written, as tofu does, or nulled and flagged sensitive
     */
    public static void write(Plan plan, Writer out, boolean revealHidden) throws IOException {
        JsonGenerator generator = ValueJson.generator(out);
        new PlanJson(plan, generator, revealHidden).document();
        generator.writeRaw('\n');
        generator.flush();
    }

    private void document() throws IOException {
        out.writeStartObject();
        versions("1.2");
        variables();
        out.writeObjectFieldStart("planned_values");
        outputValues(OutputChange::after, Action.DELETE);
        modules(this::after);
        out.writeEndObject();
        resourceChanges("resource_drift", plan.options().mode() == PlanOptions.Mode.DESTROY ? List.of() : plan.drift());
        resourceChanges("resource_changes", plan.changes());
        outputChanges();
        priorState();
        out.writeStringField(
                "timestamp",
                plan.options().time().truncatedTo(ChronoUnit.SECONDS).toString());
        out.writeBooleanField("errored", false);
        out.writeEndObject();
    }

    private void versions(String format) throws IOException {
        out.writeStringField("format_version", format);
        out.writeStringField("terraform_version", LANGUAGE_VERSION);
    }

    private Value before(ResourceChange change) {
        return revealHidden
                ? Secrecy.before(change)
                : Secrecy.alsoHiding(Secrecy.before(change), Secrecy.after(change));
    }

    private Value after(ResourceChange change) {
        return Secrecy.after(change);
    }

    private Value before(OutputChange change) {
        return !revealHidden && change.after().isHidden() ? change.before().marked(Mark.SECRET) : change.before();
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

    private void priorState() throws IOException {
        if (plan.changes().stream().allMatch(change -> change.before().isNull())
                && plan.outputs().stream().allMatch(output -> output.before().isNull())) {
            return;
        }
        out.writeObjectFieldStart("prior_state");
        versions("1.0");
        out.writeObjectFieldStart("values");
        outputValues(this::before, Action.CREATE);
        modules(this::before);
        out.writeEndObject();
        out.writeEndObject();
    }

    private void outputValues(Function<OutputChange, Value> side, Action absent) throws IOException {
        List<OutputChange> outputs = plan.outputs().stream()
                .filter(output -> output.action() != absent)
                .toList();
        if (outputs.isEmpty()) {
            return;
        }
        out.writeObjectFieldStart("outputs");
        for (OutputChange output : outputs) {
            Value value = side.apply(output);
            out.writeObjectFieldStart(output.name());
            out.writeBooleanField("sensitive", values.isSensitive(value));
            if (value.isWhollyKnown()) {
                if (revealHidden || !value.isHidden()) {
                    out.writeFieldName("type");
                    out.writeRawValue(ValueJson.encodeType(value.type()));
                }
                values.value("value", value);
            }
            out.writeEndObject();
        }
        out.writeEndObject();
    }

    private static final class Module {
        final List<Map.Entry<ResourceChange, Value>> objects = new ArrayList<>();
        final SortedMap<ModuleInstance, Module> children = new TreeMap<>();
    }

    private void modules(Function<ResourceChange, Value> side) throws IOException {
        Module root = new Module();
        for (ResourceChange change : plan.changes()) {
            Value value = side.apply(change);
            if (!value.isNull()) {
                Module module = root;
                List<ModuleInstance.Step> steps = change.instance().module().steps();
                for (int depth = 1; depth <= steps.size(); depth++) {
                    module = module.children.computeIfAbsent(
                            new ModuleInstance(steps.subList(0, depth)), _ -> new Module());
                }
                module.objects.add(Map.entry(change, value));
            }
        }
        out.writeFieldName("root_module");
        module(ModuleInstance.ROOT, root);
    }

    private void module(ModuleInstance address, Module module) throws IOException {
        out.writeStartObject();
        if (!module.objects.isEmpty()) {
            module.objects.sort(
                    Comparator.comparing(object -> object.getKey().instance().toString()));
            out.writeArrayFieldStart("resources");
            for (Map.Entry<ResourceChange, Value> object : module.objects) {
                ResourceChange change = object.getKey();
                out.writeStartObject();
                identity(change);
                out.writeNumberField("schema_version", change.type().version());
                values.value("values", object.getValue());
                values.sensitivity("sensitive_values", object.getValue());
                optional("deposed_key", change.address().deposed());
                out.writeEndObject();
            }
            out.writeEndArray();
        }
        if (!address.isRoot()) {
            out.writeStringField("address", address.toString());
        }
        if (!module.children.isEmpty()) {
            out.writeArrayFieldStart("child_modules");
            for (Map.Entry<ModuleInstance, Module> child : module.children.entrySet()) {
                module(child.getKey(), child.getValue());
            }
            out.writeEndArray();
        }
        out.writeEndObject();
    }

    private void identity(ResourceChange change) throws IOException {
        ResourceInstance instance = change.instance();
        out.writeStringField("address", instance.toString());
        out.writeStringField("mode", lowerCase(instance.resource().mode()));
        out.writeStringField("type", instance.resource().type());
        out.writeStringField("name", instance.resource().name());
        switch (instance.key()) {
            case InstanceKey.None _ -> {}
            case InstanceKey.Index(int index) -> out.writeNumberField("index", index);
            case InstanceKey.Name(String name) -> out.writeStringField("index", name);
        }
        out.writeStringField("provider_name", change.provider().source().toString());
    }

    private void resourceChanges(String field, List<ResourceChange> changes) throws IOException {
        if (changes.isEmpty()) {
            return;
        }
        out.writeArrayFieldStart(field);
        for (ResourceChange change : changes) {
            out.writeStartObject();
            identity(change);
            optional("previous_address", change.movedFrom());
            optional("module_address", Optional.of(change.instance().module()).filter(module -> !module.isRoot()));
            optional("deposed", change.address().deposed());
            change(change);
            if (change.reason() != ResourceChange.Reason.NONE) {
                out.writeStringField("action_reason", lowerCase(change.reason()));
            }
            out.writeEndObject();
        }
        out.writeEndArray();
    }

    private void change(ResourceChange change) throws IOException {
        Value before = before(change);
        Value after = after(change);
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
            optional("id", change.importId().filter(id -> revealHidden || !Secrecy.betrays(id, change)));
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

    private void outputChanges() throws IOException {
        if (plan.outputs().isEmpty()) {
            return;
        }
        out.writeObjectFieldStart("output_changes");
        for (OutputChange output : plan.outputs()) {
            boolean sensitive = values.isSensitive(output.before()) || values.isSensitive(output.after());
            out.writeObjectFieldStart(output.name());
            actions(output.action());
            values.value("before", before(output));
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
            case CREATE, READ, UPDATE, DELETE, FORGET -> new String[] {lowerCase(action)};
        };
        out.writeFieldName("actions");
        out.writeArray(words, 0, words.length);
    }

    private void optional(String field, Optional<?> text) throws IOException {
        if (text.isPresent()) {
            out.writeStringField(field, text.get().toString());
        }
    }

    private static String lowerCase(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }
}
