package dev.loam.engine.render;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.loam.engine.address.InstanceKey;
import dev.loam.engine.address.ModuleInstance;
import dev.loam.engine.address.ObjectAddress;
import dev.loam.engine.address.ProviderInstance;
import dev.loam.engine.address.Resource;
import dev.loam.engine.address.ResourceInstance;
import dev.loam.engine.analysis.BlockGraph;
import dev.loam.engine.analysis.CompiledResource;
import dev.loam.engine.plan.Action;
import dev.loam.engine.plan.OutputChange;
import dev.loam.engine.plan.Plan;
import dev.loam.engine.plan.PlanOptions;
import dev.loam.engine.plan.ResourceChange;
import dev.loam.engine.provider.ProviderSchema;
import dev.loam.engine.schema.SchemaValues;
import dev.loam.engine.state.StoredObject;
import dev.loam.engine.value.Mapping;
import dev.loam.engine.value.Mark;
import dev.loam.engine.value.Marks;
import dev.loam.engine.value.Value;
import dev.loam.engine.value.ValueException;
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
    private final Optional<BlockGraph> graph;
    private final JsonGenerator out;
    private final JsonValues values;
    private final boolean revealHidden;

    private PlanJson(Plan plan, Optional<BlockGraph> graph, JsonGenerator out, boolean revealHidden) {
        this.plan = plan;
        this.graph = graph;
        this.out = out;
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
        versions("1.2");
        variables();
        out.writeObjectFieldStart("planned_values");
        outputValues(
                plan.outputs().stream()
                        .filter(output -> output.action() != Action.DELETE)
                        .toList(),
                OutputChange::after);
        modules(plan.changes().stream()
                .map(change -> new Entry(change, after(change), Optional.empty()))
                .toList());
        out.writeEndObject();
        resourceChanges("resource_drift", plan.options().mode() == PlanOptions.Mode.DESTROY ? List.of() : plan.drift());
        resourceChanges("resource_changes", plan.changes());
        outputChanges();
        priorState();
        if (graph.isPresent()) {
            out.writeFieldName("configuration");
            new ConfigurationJson(graph.get(), out).write();
        }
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

    /** As refreshed: with the data sources that were read, and with the outputs that are already known. */
    private void priorState() throws IOException {
        List<Entry> objects = new ArrayList<>();
        plan.changes().stream()
                .filter(change -> !change.before().isNull())
                .forEach(change -> objects.add(new Entry(
                        change,
                        before(change),
                        Optional.ofNullable(plan.refreshed().objects().get(change.address())))));
        graph.ifPresent(known -> plan.refreshed()
                .objects()
                .forEach((address, stored) -> dataSource(known, address, stored).ifPresent(objects::add)));
        List<OutputChange> outputs = plan.outputs().stream()
                .filter(output -> !refreshed(output).isNull())
                .toList();
        if (objects.isEmpty() && outputs.isEmpty()) {
            return;
        }
        out.writeObjectFieldStart("prior_state");
        versions("1.0");
        out.writeObjectFieldStart("values");
        outputValues(outputs, this::refreshed);
        modules(objects);
        out.writeEndObject();
        out.writeEndObject();
    }

    private Value refreshed(OutputChange output) {
        return output.action() != Action.DELETE && output.after().isWhollyKnown() ? output.after() : before(output);
    }

    private static Optional<Entry> dataSource(BlockGraph graph, ObjectAddress address, StoredObject stored) {
        CompiledResource resource = graph.resources().get(address.instance().block());
        if (resource == null || resource.mode() != Resource.Mode.DATA) {
            return Optional.empty();
        }
        try {
            Value value = Marks.apply(
                    ValueJson.decode(stored.attributes(), resource.schema().type()),
                    stored.sensitivePaths(),
                    Mark.SENSITIVE);
            return Optional.of(new Entry(
                    address,
                    stored.provider(),
                    resource.type(),
                    SchemaValues.markSensitive(resource.schema(), value),
                    Optional.of(stored)));
        } catch (ValueException _) {
            // Targets left it unread, and it was stored under another schema.
            return Optional.empty();
        }
    }

    private void outputValues(List<OutputChange> outputs, Function<OutputChange, Value> side) throws IOException {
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

    private record Entry(
            ObjectAddress address,
            ProviderInstance provider,
            ProviderSchema.ResourceType type,
            Value value,
            Optional<StoredObject> stored) {
        Entry(ResourceChange change, Value value, Optional<StoredObject> stored) {
            this(change.address(), change.provider(), change.type(), value, stored);
        }
    }

    private static final class Module {
        final List<Entry> objects = new ArrayList<>();
        final SortedMap<ModuleInstance, Module> children = new TreeMap<>();
    }

    private void modules(List<Entry> objects) throws IOException {
        Module root = new Module();
        for (Entry object : objects) {
            if (!object.value().isNull()) {
                Module module = root;
                List<ModuleInstance.Step> steps =
                        object.address().instance().module().steps();
                for (int depth = 1; depth <= steps.size(); depth++) {
                    module = module.children.computeIfAbsent(
                            new ModuleInstance(steps.subList(0, depth)), _ -> new Module());
                }
                module.objects.add(object);
            }
        }
        out.writeFieldName("root_module");
        module(ModuleInstance.ROOT, root);
    }

    private void module(ModuleInstance address, Module module) throws IOException {
        out.writeStartObject();
        if (!module.objects.isEmpty()) {
            module.objects.sort(
                    Comparator.comparing(object -> object.address().instance().toString()));
            out.writeArrayFieldStart("resources");
            for (Entry object : module.objects) {
                object(object);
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

    private void object(Entry object) throws IOException {
        out.writeStartObject();
        identity(object.address().instance(), object.provider());
        out.writeNumberField("schema_version", object.type().version());
        if (!(object.value().unmarked() instanceof Mapping attributes)
                || attributes.entries().values().stream().anyMatch(Value::isKnown)) {
            values.value("values", object.value());
        }
        values.sensitivity("sensitive_values", object.value());
        List<String> dependencies = object.stored()
                .map(stored -> stored.dependencies().sortedTexts())
                .orElse(List.of());
        if (!dependencies.isEmpty()) {
            out.writeFieldName("depends_on");
            out.writeArray(dependencies.toArray(String[]::new), 0, dependencies.size());
        }
        if (object.stored().filter(StoredObject::tainted).isPresent()) {
            out.writeBooleanField("tainted", true);
        }
        optional("deposed_key", object.address().deposed());
        out.writeEndObject();
    }

    private void identity(ResourceInstance instance, ProviderInstance provider) throws IOException {
        out.writeStringField("address", instance.toString());
        out.writeStringField("mode", lowerCase(instance.resource().mode()));
        out.writeStringField("type", instance.resource().type());
        out.writeStringField("name", instance.resource().name());
        switch (instance.key()) {
            case InstanceKey.None _ -> {}
            case InstanceKey.Index(int index) -> out.writeNumberField("index", index);
            case InstanceKey.Name(String name) -> out.writeStringField("index", name);
        }
        out.writeStringField("provider_name", provider.source().toString());
    }

    private void resourceChanges(String field, List<ResourceChange> changes) throws IOException {
        if (changes.isEmpty()) {
            return;
        }
        out.writeArrayFieldStart(field);
        for (ResourceChange change : changes) {
            out.writeStartObject();
            identity(change.instance(), change.provider());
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
