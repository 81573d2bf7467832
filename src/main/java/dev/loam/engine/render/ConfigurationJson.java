package dev.loam.engine.render;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.loam.engine.address.ModulePath;
import dev.loam.engine.address.ProviderBlock;
import dev.loam.engine.address.ProviderSource;
import dev.loam.engine.address.Resource;
import dev.loam.engine.address.ResourceBlock;
import dev.loam.engine.analysis.BlockGraph;
import dev.loam.engine.analysis.CompiledResource;
import dev.loam.engine.analysis.LocalExec;
import dev.loam.engine.config.ModuleCall;
import dev.loam.engine.config.ModuleDefinition;
import dev.loam.engine.config.Output;
import dev.loam.engine.config.ProviderDeclaration;
import dev.loam.engine.config.ProviderName;
import dev.loam.engine.config.ProviderRequirement;
import dev.loam.engine.config.Repetition;
import dev.loam.engine.config.ResourceDeclaration;
import dev.loam.engine.config.Variable;
import dev.loam.engine.hcl.Expression;
import dev.loam.engine.hcl.Expressions;
import dev.loam.engine.value.Type;
import dev.loam.engine.value.Value;
import dev.loam.engine.value.ValueJson;
import java.io.IOException;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The {@code configuration} of a JSON plan, from which policy and cost tools learn what refers to what. */
final class ConfigurationJson {
    private static final Pattern CONSTRAINT = Pattern.compile("\\s*(?:=|([<>!~][=>]?))?\\s*v?([\\d.]+)(\\S*)\\s*");

    private final BlockGraph graph;
    private final JsonGenerator out;
    private final JsonValues values;
    private final ProviderKeys keys;

    ConfigurationJson(BlockGraph graph, JsonGenerator out) {
        this.graph = graph;
        this.out = out;
        this.values = new JsonValues(out, true);
        this.keys = new ProviderKeys(graph.tree());
    }

    /** An object that leaves out what is empty, false or absent. */
    private static final class Fields {
        final Map<String, Object> members = new LinkedHashMap<>();

        Fields with(String name, Object value) {
            switch (value) {
                case Optional<?> optional -> optional.ifPresent(present -> with(name, present));
                case Map<?, ?> map when map.isEmpty() -> {}
                case List<?> list when list.isEmpty() -> {}
                case String text when text.isEmpty() -> {}
                case Boolean truth when !truth -> {}
                default -> members.put(name, value);
            }
            return this;
        }
    }

    void write() throws IOException {
        write(new Fields().with("provider_config", providers()).with("root_module", module(ModulePath.ROOT)));
    }

    private void write(Object tree) throws IOException {
        switch (tree) {
            case Value value -> values.value(value);
            case Type type -> out.writeRawValue(ValueJson.encodeType(type));
            case Boolean truth -> out.writeBoolean(truth);
            case Long number -> out.writeNumber(number);
            case Fields fields -> write(fields.members);
            case Map<?, ?> map -> {
                out.writeStartObject();
                for (Map.Entry<?, ?> entry : map.entrySet()) {
                    out.writeFieldName(entry.getKey().toString());
                    write(entry.getValue());
                }
                out.writeEndObject();
            }
            case List<?> list -> {
                out.writeStartArray();
                for (Object element : list) {
                    write(element);
                }
                out.writeEndArray();
            }
            default -> out.writeString(tree.toString());
        }
    }

    private Map<String, Fields> providers() {
        Map<String, Fields> providers = new TreeMap<>();
        for (ModulePath path : graph.tree().modules().keySet()) {
            for (ProviderName name : keys.mentionedIn(path)) {
                String key = ProviderKeys.own(path, name);
                if (keys.resolve(path, name).equals(key)) {
                    providers.put(key, provider(path, name));
                }
            }
        }
        return providers;
    }

    private Fields provider(ModulePath path, ProviderName name) {
        ModuleDefinition module = graph.tree().module(path);
        ProviderSource source = module.providerSource(name.localName());
        Optional<ProviderDeclaration> declaration =
                Optional.ofNullable(module.providers().get(name));
        return new Fields()
                .with("name", name.localName())
                .with("full_name", source)
                .with("alias", declaration.flatMap(_ -> name.alias()))
                .with(
                        "version_constraint",
                        Optional.ofNullable(module.requiredProviders().get(name.localName()))
                                .flatMap(ProviderRequirement::version)
                                .or(() -> declaration.flatMap(ProviderDeclaration::version))
                                .map(ConfigurationJson::spelledOut))
                .with("module_address", path.isRoot() ? "" : path)
                .with(
                        "expressions",
                        declaration.flatMap(declared -> Optional.ofNullable(
                                        graph.providers().get(new ProviderBlock(path, source, name.alias())))
                                .map(compiled -> ExpressionJson.of(declared.body(), compiled.schema()))));
    }

    /** Such as {@code >= 3.0.0, ~> 3.0} for {@code >=3, ~>3}. */
    private static String spelledOut(String constraints) {
        return Stream.of(constraints.split(",", -1))
                .map(constraint -> CONSTRAINT.matcher(constraint).replaceFirst(match -> {
                    String operator = match.group(1) == null ? "" : match.group(1) + " ";
                    int missing =
                            (operator.startsWith("~") ? 2 : 3) - match.group(2).split("\\.", -1).length;
                    return operator + "$2" + ".0".repeat(Math.max(0, missing)) + "$3";
                }))
                .collect(Collectors.joining(", "));
    }

    private Fields module(ModulePath path) {
        ModuleDefinition module = graph.tree().module(path);
        return new Fields()
                .with("outputs", byName(module.outputs(), ConfigurationJson::output))
                .with(
                        "resources",
                        module.resources().keySet().stream()
                                .sorted(Comparator.comparing((Resource resource) -> !resource.isManaged())
                                        .thenComparing(Resource::toString))
                                .map(resource -> resource(graph.resource(new ResourceBlock(path, resource))))
                                .toList())
                .with("module_calls", byName(module.calls(), call -> call(path.child(call.name()), call)))
                .with("variables", byName(module.variables(), ConfigurationJson::variable));
    }

    private Fields resource(CompiledResource resource) {
        ResourceDeclaration declaration = resource.declaration();
        return repeated(declaration.repetition())
                .with("address", declaration.address())
                .with("mode", resource.mode().name().toLowerCase(Locale.ROOT))
                .with("type", declaration.address().type())
                .with("name", declaration.address().name())
                .with(
                        "provider_config_key",
                        keys.resolve(
                                resource.block().module(),
                                declaration.provider().name()))
                .with(
                        "provisioners",
                        declaration.provisioners().stream()
                                .map(provisioner -> new Fields()
                                        .with("type", "local-exec")
                                        .with("expressions", ExpressionJson.of(provisioner.body(), LocalExec.SCHEMA)))
                                .toList())
                .with("expressions", ExpressionJson.of(declaration.body(), resource.schema()))
                .with("schema_version", resource.type().version())
                .with("depends_on", texts(declaration.dependsOn()));
    }

    private Fields call(ModulePath called, ModuleCall call) {
        return repeated(call.repetition())
                .with("source", ExpressionJson.constant(call.source()))
                .with("version_constraint", call.version().flatMap(ExpressionJson::constant))
                .with("expressions", byName(call.arguments(), argument -> ExpressionJson.of(argument.expression())))
                .with("module", module(called))
                .with("depends_on", texts(call.dependsOn()));
    }

    private static Fields output(Output output) {
        Fields fields = new Fields()
                .with("sensitive", output.sensitive())
                .with("ephemeral", output.ephemeral())
                .with("deprecated", output.deprecation())
                .with("depends_on", texts(output.dependsOn()))
                .with("description", output.description());
        fields.members.put("expression", ExpressionJson.of(output.expression()));
        return fields;
    }

    private static Fields variable(Variable variable) {
        return new Fields()
                .with("type", Optional.of(variable.type().declaredType()).filter(type -> !type.equals(Type.DYNAMIC)))
                .with("default", variable.defaultValue())
                .with("description", variable.description())
                .with("required", variable.defaultValue().isEmpty())
                .with("sensitive", variable.sensitive())
                .with("ephemeral", variable.ephemeral())
                .with("deprecated", variable.deprecation());
    }

    private static Fields repeated(Repetition repetition) {
        return switch (repetition) {
            case Repetition.Count(Expression count) -> new Fields().with("count_expression", ExpressionJson.of(count));
            case Repetition.ForEach(Expression each) ->
                new Fields().with("for_each_expression", ExpressionJson.of(each));
            case Repetition.Single _, Repetition.Enabled _ -> new Fields();
        };
    }

    private static List<String> texts(List<Expression.Traversal> traversals) {
        return traversals.stream().map(Expressions::text).toList();
    }

    private static <T> Map<String, Object> byName(Map<String, T> blocks, Function<T, Object> describe) {
        Map<String, Object> described = new TreeMap<>();
        blocks.forEach((name, block) -> described.put(name, describe.apply(block)));
        return described;
    }
}
