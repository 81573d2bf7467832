package dev.loam.engine.plugin;

import static dev.loam.engine.plugin.Messages.ABILITIES;
import static dev.loam.engine.plugin.Messages.complaints;
import static dev.loam.engine.plugin.Messages.decode;
import static dev.loam.engine.plugin.Messages.encode;

import dev.loam.engine.address.ProviderSource;
import dev.loam.engine.address.Resource;
import dev.loam.engine.diagnostic.DiagnosticException;
import dev.loam.engine.function.FunctionSignature;
import dev.loam.engine.plugin.wire.Wire;
import dev.loam.engine.provider.Provider;
import dev.loam.engine.provider.ProviderDiagnostic;
import dev.loam.engine.provider.ProviderSchema;
import dev.loam.engine.provider.ProviderSchema.ResourceType;
import dev.loam.engine.provider.Reply;
import dev.loam.engine.provider.StoredAttributes;
import dev.loam.engine.schema.Schema;
import dev.loam.engine.value.Bytes;
import dev.loam.engine.value.Type;
import dev.loam.engine.value.Value;
import dev.loam.engine.value.ValuePath;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A provider process behind the engine's interface. */
final class PluginProvider implements Provider {
    /** Providers test this to learn what the client can do. */
    private static final String TERRAFORM_VERSION = "1.11.5";

    private final Connection connection;
    private final PackageSchema schema;
    private final Answers answers;
    private final ReplyValues values;
    private final PluginFunctions functions;
    private volatile Optional<Fingerprint> configuredWith = Optional.empty();

    PluginProvider(ProviderSource source, Connection connection, PackageSchema schema, Answers answers) {
        this.connection = connection;
        this.schema = schema;
        this.answers = answers;
        this.values = new ReplyValues(source);
        this.functions = new PluginFunctions(connection, schema.functions());
    }

    private interface Exchange<T> {
        Reply<T> run() throws CallFailure;
    }

    private static <T> Reply<T> attempt(T unanswered, Exchange<T> exchange) {
        try {
            return exchange.run();
        } catch (CallFailure failure) {
            return new Reply<>(unanswered, failure.complaints());
        } catch (DiagnosticException refusal) {
            return new Reply<>(
                    unanswered,
                    refusal.diagnostics().stream()
                            .map(error -> new ProviderDiagnostic(error, ValuePath.ROOT))
                            .toList());
        }
    }

    private List<ProviderDiagnostic> tell(Call call, com.google.protobuf.MessageLite request) {
        try {
            return complaints(
                    call == Call.VALIDATE_CONFIGURATION
                            ? connection
                                    .call(call, request, Wire.ValueReply.parser())
                                    .getComplaintsList()
                            : connection
                                    .call(call, request, Wire.ComplaintsReply.parser())
                                    .getComplaintsList());
        } catch (CallFailure failure) {
            return failure.complaints();
        }
    }

    @Override
    public ProviderSchema schema() {
        return schema;
    }

    @Override
    public List<ProviderDiagnostic> validateConfiguration(Value configuration) {
        var request = Wire.CheckConfigurationRequest.newBuilder()
                .setConfiguration(encode(configuration, schema.configuration().type()))
                .build();
        return answers.validate("provider", request.toByteArray(), () -> tell(Call.VALIDATE_CONFIGURATION, request));
    }

    @Override
    public List<ProviderDiagnostic> configure(Value configuration) {
        var request = request(TERRAFORM_VERSION, schema.configuration(), configuration);
        List<ProviderDiagnostic> complaints = tell(Call.CONFIGURE, request);
        configuredWith = Optional.of(Fingerprint.of("configure", request.toByteArray()));
        return complaints;
    }

    @Override
    public List<ProviderDiagnostic> validate(Resource.Mode mode, ResourceType type, Value configuration) {
        Call call = switch (mode) {
            case MANAGED -> Call.VALIDATE_MANAGED;
            case DATA -> Call.VALIDATE_DATA;
            case EPHEMERAL -> Call.VALIDATE_EPHEMERAL;
        };
        var request = request(type.name(), type.schema(), configuration);
        // What a provider checks may depend on its configuration.
        return answers.validate(mode + " " + configuredWith, request.toByteArray(), () -> tell(call, request));
    }

    @Override
    public Reply<Value> upgrade(ResourceType type, Stored stored) {
        return answers.upgrade(
                type,
                stored,
                () -> attempt(nothing(type).value(), () -> {
                    var request = Wire.UpgradeRequest.newBuilder()
                            .setType(type.name())
                            .setVersion(stored.schemaVersion())
                            .setStored(Messages.stored(StoredAttributes.prepare(type, stored), stored.flat()));
                    var reply = connection.call(Call.UPGRADE, request.build(), Wire.ValueReply.parser());
                    return values.read(Call.UPGRADE, type, reply.getValue(), reply.getComplaintsList());
                }));
    }

    @Override
    public Reply<Remote> read(ResourceType type, Remote current, Value meta) {
        var request = Wire.ReadRequest.newBuilder()
                .setType(type.name())
                .setCurrent(encode(current.value(), type.schema().type()))
                .setPrivateData(encode(current.privateData()))
                .setAbilities(ABILITIES);
        encodeMeta(meta).ifPresent(request::setMeta);
        Reply<Remote> reply = object(Call.READ, type, request.build());
        if (!reply.hasErrors() && !reply.result().value().equals(current.value())) {
            answers.returned(type, reply.result().value());
        }
        return reply;
    }

    @Override
    public Reply<Planned> plan(ResourceType type, Remote prior, Value proposed, Value configuration, Value meta) {
        if (proposed.isNull() && !schema.plansDestroy()) {
            return Reply.of(new Planned(new Remote(nothing(type).value(), prior.privateData()), List.of(), false));
        }
        return attempt(new Planned(nothing(type), List.of(), false), () -> {
            var request = change(type, prior.value(), new Remote(proposed, prior.privateData()), configuration, meta)
                    .setAbilities(ABILITIES);
            var reply = connection.call(Call.PLAN, request.build(), Wire.PlanReply.parser());
            return values.read(Call.PLAN, type, reply.getValue(), reply.getComplaintsList())
                    .map(value -> new Planned(
                            new Remote(value, decode(reply.getPrivateData())),
                            reply.getRequiresReplaceList().stream()
                                    .map(Messages::path)
                                    .toList(),
                            reply.getLegacy()));
        });
    }

    @Override
    public Reply<Applied> apply(ResourceType type, Value prior, Remote planned, Value configuration, Value meta) {
        return attempt(new Applied(nothing(type), false, false), () -> {
            var reply = connection.call(
                    Call.APPLY,
                    change(type, prior, planned, configuration, meta).build(),
                    Wire.ApplyReply.parser());
            Reply<Value> result = values.read(Call.APPLY, type, reply.getValue(), reply.getComplaintsList());
            if (!result.hasErrors()) {
                answers.returned(type, result.result());
            }
            // An object that cannot be read says no more than no answer.
            boolean answered = !result.result().isNull() || result.diagnostics().size() == reply.getComplaintsCount();
            return result.map(value ->
                    new Applied(new Remote(value, decode(reply.getPrivateData())), reply.getLegacy(), answered));
        });
    }

    @Override
    public Reply<List<Imported>> importById(ResourceType type, String id) {
        return importWith(Wire.ImportRequest.newBuilder().setType(type.name()).setId(id));
    }

    @Override
    public Optional<Schema> identitySchema(ResourceType type) {
        return schema.identity(type.name(), connection);
    }

    @Override
    public Reply<List<Imported>> importByIdentity(ResourceType type, Value identity) {
        Type shape = identitySchema(type).<Type>map(Schema::type).orElse(identity.type());
        return importWith(Wire.ImportRequest.newBuilder()
                .setType(type.name())
                .setIdentity(Wire.Identity.newBuilder().setValue(encode(identity, shape))));
    }

    private Reply<List<Imported>> importWith(Wire.ImportRequest.Builder request) {
        return attempt(List.of(), () -> {
            var reply =
                    connection.call(Call.IMPORT, request.setAbilities(ABILITIES).build(), Wire.ImportReply.parser());
            List<ProviderDiagnostic> complaints = new ArrayList<>(complaints(reply.getComplaintsList()));
            List<Imported> objects = new ArrayList<>();
            for (Wire.ImportReply.Found found : reply.getFoundList()) {
                ResourceType type = schema.resourceType(Resource.Mode.MANAGED, found.getType())
                        .orElseThrow(() -> new CallFailure(
                                "Provider produced invalid object",
                                "The provider imported a %s, a type that it does not declare."
                                        .formatted(found.getType())));
                Reply<Value> object = values.read(Call.IMPORT, type, found.getValue(), List.of());
                complaints.addAll(object.diagnostics());
                objects.add(new Imported(type.name(), new Remote(object.result(), decode(found.getPrivateData()))));
            }
            return new Reply<>(List.copyOf(objects), List.copyOf(complaints));
        });
    }

    @Override
    public Reply<Remote> move(ProviderSource from, String fromType, Stored stored, Bytes privateData, ResourceType to) {
        var request = Wire.MoveRequest.newBuilder()
                .setFromProvider(from.toString())
                .setFromType(fromType)
                .setFromVersion(stored.schemaVersion())
                .setStored(Messages.stored(stored.json(), stored.flat()))
                .setToType(to.name())
                .setPrivateData(encode(privateData));
        return object(Call.MOVE, to, request.build());
    }

    @Override
    public Reply<Value> readData(ResourceType type, Value configuration, Value meta) {
        var request = Wire.ReadDataRequest.newBuilder()
                .setType(type.name())
                .setConfiguration(encode(configuration, type.schema().type()))
                .setAbilities(ABILITIES);
        encodeMeta(meta).ifPresent(request::setMeta);
        return attempt(nothing(type).value(), () -> {
            var reply = connection.call(Call.READ_DATA, request.build(), Wire.ValueReply.parser());
            return values.read(Call.READ_DATA, type, reply.getValue(), reply.getComplaintsList());
        });
    }

    @Override
    public Reply<Opened> open(ResourceType type, Value configuration) {
        return attempt(new Opened(nothing(type), Optional.empty()), () -> {
            var reply = connection.call(
                    Call.OPEN, request(type.name(), type.schema(), configuration), Wire.OpenReply.parser());
            return values.read(Call.OPEN, type, reply.getValue(), reply.getComplaintsList())
                    .map(value -> new Opened(
                            new Remote(value, decode(reply.getPrivateData())),
                            Messages.instant(reply.hasRenewAt(), reply.getRenewAt())));
        });
    }

    @Override
    public Reply<Opened> renew(ResourceType type, Bytes privateData) {
        return attempt(new Opened(new Remote(nothing(type).value(), privateData), Optional.empty()), () -> {
            var reply = connection.call(Call.RENEW, lease(type, privateData), Wire.RenewReply.parser());
            return new Reply<>(
                    new Opened(
                            new Remote(nothing(type).value(), decode(reply.getPrivateData())),
                            Messages.instant(reply.hasRenewAt(), reply.getRenewAt())),
                    complaints(reply.getComplaintsList()));
        });
    }

    @Override
    public List<ProviderDiagnostic> closeEphemeral(ResourceType type, Bytes privateData) {
        return tell(Call.CLOSE, lease(type, privateData));
    }

    @Override
    public Map<String, FunctionSignature> functions() {
        return configuredWith.isPresent() ? functions.offered() : schema.functions();
    }

    @Override
    public Value call(String name, FunctionSignature signature, List<Value> arguments) {
        return functions.call(name, signature, arguments);
    }

    @Override
    public void stop() {
        try {
            var _ = connection.call(Call.STOP, Connection.NO_REQUEST);
        } catch (CallFailure _) {
            // The running calls report what went wrong.
        }
    }

    @Override
    public void close() {
        connection.close();
    }

    private Reply<Remote> object(Call call, ResourceType type, com.google.protobuf.MessageLite request) {
        return attempt(nothing(type), () -> {
            var reply = connection.call(call, request, Wire.ObjectReply.parser());
            return values.read(call, type, reply.getValue(), reply.getComplaintsList())
                    .map(value -> new Remote(value, decode(reply.getPrivateData())));
        });
    }

    private Wire.ChangeRequest.Builder change(
            ResourceType type, Value prior, Remote wanted, Value configuration, Value meta) {
        Type shape = type.schema().type();
        var request = Wire.ChangeRequest.newBuilder()
                .setType(type.name())
                .setPrior(encode(prior, shape))
                .setWanted(encode(wanted.value(), shape))
                .setConfiguration(encode(configuration, shape))
                .setPrivateData(encode(wanted.privateData()));
        encodeMeta(meta).ifPresent(request::setMeta);
        return request;
    }

    private Optional<Wire.Encoded> encodeMeta(Value meta) {
        return schema.meta().map(shape -> encode(meta.isNull() ? Value.nullOf(shape.type()) : meta, shape.type()));
    }

    private static Wire.ConfigurationRequest request(String name, Schema shape, Value configuration) {
        return Wire.ConfigurationRequest.newBuilder()
                .setName(name)
                .setConfiguration(encode(configuration, shape.type()))
                .setAbilities(ABILITIES)
                .build();
    }

    private static Wire.LeaseRequest lease(ResourceType type, Bytes privateData) {
        return Wire.LeaseRequest.newBuilder()
                .setType(type.name())
                .setPrivateData(encode(privateData))
                .build();
    }

    private static Remote nothing(ResourceType type) {
        return new Remote(Value.nullOf(type.schema().type()), Bytes.EMPTY);
    }
}
