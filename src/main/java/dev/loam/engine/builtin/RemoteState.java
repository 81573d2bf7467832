package dev.loam.engine.builtin;

import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.Diagnostics;
import dev.loam.engine.files.Folder;
import dev.loam.engine.provider.ProviderDiagnostic;
import dev.loam.engine.provider.ProviderSchema;
import dev.loam.engine.schema.Schema;
import dev.loam.engine.schema.Schema.Attribute;
import dev.loam.engine.schema.Schema.Flag;
import dev.loam.engine.state.Snapshot;
import dev.loam.engine.state.StateFormat;
import dev.loam.engine.value.Conversion;
import dev.loam.engine.value.Mapping;
import dev.loam.engine.value.Mark;
import dev.loam.engine.value.StringValue;
import dev.loam.engine.value.Text;
import dev.loam.engine.value.Type;
import dev.loam.engine.value.Value;
import dev.loam.engine.value.ValueException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The {@code terraform_remote_state} data source. */
final class RemoteState {
    static final ProviderSchema.ResourceType TYPE = new ProviderSchema.ResourceType(
            "terraform_remote_state",
            0,
            new Schema(
                    Map.of(
                            "backend", Attribute.of(Type.STRING, Flag.REQUIRED),
                            "config", Attribute.of(Type.DYNAMIC, Flag.OPTIONAL),
                            "defaults", Attribute.of(Type.DYNAMIC, Flag.OPTIONAL),
                            "outputs", Attribute.of(Type.DYNAMIC, Flag.COMPUTED),
                            "workspace", Attribute.of(Type.STRING, Flag.OPTIONAL)),
                    Map.of()));

    private static final String INVALID = "Invalid backend configuration";
    private static final String DEFAULT_WORKSPACE = "default";
    /** The credentials among them are not used: Loam reads from its own cluster, as itself. */
    private static final Map<String, Set<String>> SETTINGS = Map.of(
            "local",
            Set.of("path", "workspace_dir"),
            "kubernetes",
            Set.of(
                    "secret_suffix",
                    "namespace",
                    "labels",
                    "in_cluster_config",
                    "load_config_file",
                    "host",
                    "username",
                    "password",
                    "insecure",
                    "client_certificate",
                    "client_key",
                    "cluster_ca_certificate",
                    "config_path",
                    "config_paths",
                    "config_context",
                    "config_context_auth_info",
                    "config_context_cluster",
                    "token",
                    "exec"));

    private final Folder folder;
    private final RemoteStates states;

    RemoteState(Folder folder, RemoteStates states) {
        this.folder = folder;
        this.states = states;
    }

    static List<ProviderDiagnostic> validate(Mapping arguments) {
        List<ProviderDiagnostic> errors = new ArrayList<>();
        if (arguments.get("backend").isNull()) {
            errors.add(BuiltinCalls.error("backend", INVALID, "The backend must not be null."));
        } else if (arguments.get("backend") instanceof StringValue(String backend)) {
            Set<String> allowed = SETTINGS.get(backend);
            if (allowed == null) {
                errors.add(BuiltinCalls.error(
                        "backend",
                        INVALID,
                        "Loam cannot read a state from the %s backend. It reads the \"local\" and \"kubernetes\" backends."
                                .formatted(Text.quote(backend))));
            } else {
                problem(backend, arguments.get("config"), allowed)
                        .ifPresent(problem -> errors.add(BuiltinCalls.error(
                                "config",
                                INVALID,
                                "The given configuration is not valid for backend \"%s\": %s."
                                        .formatted(backend, problem))));
            }
        }
        if (!couldBeMapping(arguments.get("defaults"))) {
            errors.add(BuiltinCalls.error(
                    "defaults", "Invalid default values", "Defaults must be given in an object value."));
        }
        return errors;
    }

    private static Optional<String> problem(String backend, Value config, Set<String> allowed) {
        if (!couldBeMapping(config)) {
            return Optional.of("an object is required");
        }
        Map<String, Value> settings = entries(config);
        for (Map.Entry<String, Value> setting : settings.entrySet()) {
            String name = setting.getKey();
            if (!allowed.contains(name)) {
                return Optional.of("unexpected attribute " + Text.quote(name));
            }
            if (name.equals("host") && !setting.getValue().isNull()) {
                return Optional.of(
                        "\"host\" is not supported, since Loam reads states only from the cluster that it works with");
            }
        }
        return backend.equals("kubernetes")
                        && config.isKnown()
                        && settings.getOrDefault("secret_suffix", Value.NULL).isNull()
                ? Optional.of("attribute \"secret_suffix\" is required")
                : Optional.empty();
    }

    private static boolean couldBeMapping(Value value) {
        return value.type() instanceof Type.ObjectType
                || value.type() instanceof Type.MapType
                || value.type().equals(Type.DYNAMIC);
    }

    Value read(Mapping arguments) {
        Map<String, Value> config = entries(arguments.get("config"));
        String workspace = text(arguments.entries(), "workspace").orElse(DEFAULT_WORKSPACE);
        Optional<Snapshot> found = arguments.get("backend").equals(Value.of("local"))
                ? local(config, workspace)
                : states.kubernetes(
                        text(config, "namespace"),
                        workspace,
                        text(config, "secret_suffix").orElse(""));
        Snapshot snapshot = found.orElseThrow(() -> Diagnostic.error(
                        "Unable to find remote state",
                        "No stored state was found for the given workspace in the given backend.")
                .exception());
        Map<String, Value> outputs = new HashMap<>(entries(arguments.get("defaults")));
        // tofu shows a sensitive output here. The operator, whose folders are confined, hides it and changes no rule.
        snapshot.state()
                .outputs()
                .forEach((name, output) -> outputs.put(
                        name,
                        output.sensitive() && folder.root().isPresent()
                                ? output.value().marked(Mark.SECRET)
                                : output.value()));
        Map<String, Value> result = new HashMap<>(arguments.entries());
        result.put("outputs", Value.object(outputs));
        return Value.object(result);
    }

    private Optional<Snapshot> local(Map<String, Value> config, String workspace) {
        String path = workspace.equals(DEFAULT_WORKSPACE)
                ? text(config, "path").orElse("terraform.tfstate")
                : text(config, "workspace_dir").orElse("terraform.tfstate.d") + "/" + workspace + "/terraform.tfstate";
        try {
            byte[] json = folder.kind(path) == Folder.Kind.ABSENT ? new byte[0] : folder.read(path);
            return json.length == 0
                    ? Optional.empty()
                    : Optional.of(StateFormat.decode(json, new Diagnostics()))
                            .map(snapshot -> folder.isSecret(json)
                                    ? RemoteStates.hidingOutputs(snapshot, (_, _) -> true)
                                    : snapshot);
        } catch (IOException failure) {
            throw Diagnostic.error("Error loading state", "The remote state cannot be read: " + failure.getMessage())
                    .exception();
        }
    }

    private static Map<String, Value> entries(Value value) {
        return value instanceof Mapping mapping ? mapping.entries() : Map.of();
    }

    private static Optional<String> text(Map<String, Value> settings, String name) {
        try {
            return Conversion.convert(settings.getOrDefault(name, Value.NULL), Type.STRING)
                                    instanceof StringValue(String text)
                            && !text.isEmpty()
                    ? Optional.of(text)
                    : Optional.empty();
        } catch (ValueException misfit) {
            throw Diagnostic.error(INVALID, "The setting \"%s\" must be a string.".formatted(name))
                    .exception();
        }
    }
}
