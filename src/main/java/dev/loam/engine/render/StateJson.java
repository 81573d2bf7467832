package dev.loam.engine.render;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.loam.engine.address.ModuleInstance;
import dev.loam.engine.address.ObjectAddress;
import dev.loam.engine.address.ProviderInstance;
import dev.loam.engine.analysis.BlockGraph;
import dev.loam.engine.analysis.CompiledResource;
import dev.loam.engine.config.Output;
import dev.loam.engine.plan.Action;
import dev.loam.engine.plan.OutputChange;
import dev.loam.engine.plan.Plan;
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
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The two states in a JSON plan, each as a tree of modules: the refreshed one and the planned one. */
final class StateJson {
    private final Plan plan;
    private final JsonGenerator out;
    private final JsonValues values;
    private final JsonFields fields;

    StateJson(Plan plan, JsonGenerator out, JsonValues values) {
        this.plan = plan;
        this.out = out;
        this.values = values;
        this.fields = new JsonFields(out);
    }

    void planned() throws IOException {
        out.writeObjectFieldStart("planned_values");
        outputValues(
                plan.outputs().stream()
                        .filter(output -> output.action() != Action.DELETE)
                        .toList(),
                OutputChange::after,
                Optional.empty());
        modules(plan.changes().stream()
                .filter(change -> !change.after().isNull() || change.action() == Action.FORGET)
                .map(change -> new Entry(change, Secrecy.after(change), Optional.empty()))
                .toList());
        out.writeEndObject();
    }

    /** As refreshed: with the data sources that were read, and with the outputs that are already known. */
    void prior(Optional<BlockGraph> graph) throws IOException {
        List<Entry> objects = new ArrayList<>();
        plan.changes().stream()
                .filter(change -> !change.before().isNull())
                .forEach(change -> objects.add(new Entry(
                        change,
                        values.before(change),
                        Optional.ofNullable(plan.refreshed().objects().get(change.address())))));
        Set<ObjectAddress> listed = objects.stream().map(Entry::address).collect(Collectors.toSet());
        graph.ifPresent(known -> plan.refreshed().objects().forEach((address, stored) -> {
            if (!listed.contains(address)) {
                withoutChange(known, address, stored).ifPresent(objects::add);
            }
        }));
        List<OutputChange> outputs = plan.outputs().stream()
                .filter(output -> !refreshed(output).isNull())
                .toList();
        if (objects.isEmpty() && outputs.isEmpty()) {
            return;
        }
        out.writeObjectFieldStart("prior_state");
        fields.versions("1.0");
        out.writeObjectFieldStart("values");
        outputValues(outputs, this::refreshed, graph);
        modules(objects);
        out.writeEndObject();
        out.writeEndObject();
    }

    private Value refreshed(OutputChange output) {
        return output.action() != Action.DELETE && output.after().isWhollyKnown()
                ? output.after()
                : values.before(output);
    }

    private static Optional<Entry> withoutChange(BlockGraph graph, ObjectAddress address, StoredObject stored) {
        CompiledResource resource = graph.resources().get(address.instance().block());
        if (resource == null) {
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

    private void outputValues(
            List<OutputChange> outputs, Function<OutputChange, Value> side, Optional<BlockGraph> graph)
            throws IOException {
        if (outputs.isEmpty()) {
            return;
        }
        out.writeObjectFieldStart("outputs");
        for (OutputChange output : outputs) {
            Value value = side.apply(output);
            out.writeObjectFieldStart(output.name());
            out.writeBooleanField("sensitive", values.isSensitive(value));
            fields.optional(
                    "deprecated",
                    graph.map(known -> known.tree().root().outputs().get(output.name()))
                            .flatMap(Output::deprecation));
            if (value.isWhollyKnown()) {
                if (values.showsAllOf(value)) {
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
            Module module = root;
            List<ModuleInstance.Step> steps =
                    object.address().instance().module().steps();
            for (int depth = 1; depth <= steps.size(); depth++) {
                module =
                        module.children.computeIfAbsent(new ModuleInstance(steps.subList(0, depth)), _ -> new Module());
            }
            module.objects.add(object);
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
        fields.identity(object.address().instance(), object.provider());
        out.writeNumberField("schema_version", object.type().version());
        if (object.value().unmarked() instanceof Mapping attributes
                && attributes.entries().values().stream().anyMatch(Value::isKnown)) {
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
        fields.optional("deposed_key", object.address().deposed());
        out.writeEndObject();
    }
}
