package dev.loam.engine.eval;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.engine.address.ProviderSource;
import dev.loam.engine.address.Resource;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.function.FunctionSignature;
import dev.loam.engine.provider.Provider;
import dev.loam.engine.provider.ProviderDiagnostic;
import dev.loam.engine.provider.ProviderFactory;
import dev.loam.engine.provider.ProviderSchema;
import dev.loam.engine.provider.ProviderSchema.ResourceType;
import dev.loam.engine.provider.Reply;
import dev.loam.engine.schema.Schema;
import dev.loam.engine.value.Bytes;
import dev.loam.engine.value.Mapping;
import dev.loam.engine.value.StringValue;
import dev.loam.engine.value.Type;
import dev.loam.engine.value.Value;
import dev.loam.engine.value.ValueJson;
import dev.loam.engine.value.ValuePath;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/**
 * A provider whose ephemeral resource, {@code fake_lease}, asks to be renewed, as no real one here does within seconds. Creating a
 * {@code fake_thing} takes until the lease has been renewed {@code renewals} times. Every instance writes to one log.
 */
final class LeasingProvider implements ProviderFactory, ProviderSchema {
    private static final Schema NAMED =
            new Schema(Map.of("name", Schema.Attribute.of(Type.STRING, Schema.Flag.OPTIONAL)), Map.of());

    final List<String> log = new CopyOnWriteArrayList<>();
    final Semaphore renewed = new Semaphore(0);

    /** How many renewals a create waits for. */
    volatile int renewals;

    /** The calls that fail, by the start of their line in the log. */
    volatile String failing = "none";

    @Override
    public ProviderSchema schema() {
        return this;
    }

    @Override
    public Provider start() {
        return new Running();
    }

    @Override
    public Schema configuration() {
        return NAMED;
    }

    @Override
    public Optional<Schema> meta() {
        return Optional.of(NAMED);
    }

    @Override
    public Optional<ResourceType> resourceType(Resource.Mode mode, String name) {
        return Optional.of(new ResourceType(name, 0, NAMED))
                .filter(_ -> typeNames(mode).contains(name));
    }

    @Override
    public Set<String> typeNames(Resource.Mode mode) {
        return Set.of(mode == Resource.Mode.EPHEMERAL ? "fake_lease" : "fake_thing");
    }

    @Override
    public Map<String, FunctionSignature> functions() {
        return Map.of();
    }

    @Override
    public boolean plansDestroy() {
        return true;
    }

    private List<ProviderDiagnostic> note(String line) {
        log.add(line);
        return line.startsWith(failing)
                ? List.of(new ProviderDiagnostic(Diagnostic.error("Refused", line), ValuePath.ROOT))
                : List.of();
    }

    private static String name(Value object) {
        return object instanceof Mapping mapping && mapping.get("name") instanceof StringValue(String text)
                ? text
                : "-";
    }

    private static String text(Bytes bytes) {
        return new String(bytes.toArray(), StandardCharsets.UTF_8);
    }

    private final class Running implements Provider {
        private volatile boolean closed;

        @Override
        public Reply<Opened> open(ResourceType type, Value configuration) {
            return new Reply<>(
                    lease(configuration, name(configuration), renewals > 0), note("open " + name(configuration)));
        }

        /** Each renewal adds a mark to the private data, which the next call must bring back. */
        @Override
        public Reply<Opened> renew(ResourceType type, Bytes privateData) {
            String next = text(privateData) + "+";
            Reply<Opened> reply = new Reply<>(
                    lease(Value.NULL, next, !next.endsWith("+".repeat(renewals))), note("renew " + text(privateData)));
            renewed.release();
            return reply;
        }

        @Override
        public List<ProviderDiagnostic> closeEphemeral(ResourceType type, Bytes privateData) {
            return note((closed ? "too late to close " : "close ") + text(privateData));
        }

        @Override
        public Reply<Remote> read(ResourceType type, Remote current, Value meta) {
            return new Reply<>(current, note("read " + name(current.value()) + " for " + name(meta)));
        }

        @Override
        public Reply<Value> readData(ResourceType type, Value configuration, Value meta) {
            return new Reply<>(configuration, note("look up " + name(configuration) + " for " + name(meta)));
        }

        @Override
        public Reply<Planned> plan(ResourceType type, Remote prior, Value proposed, Value configuration, Value meta) {
            return new Reply<>(
                    new Planned(new Remote(proposed, Bytes.EMPTY), List.of(), false),
                    note("plan " + name(proposed) + " for " + name(meta)));
        }

        @Override
        public Reply<Applied> apply(ResourceType type, Value prior, Remote planned, Value configuration, Value meta) {
            try {
                assertThat(renewed.tryAcquire(renewals, 30, TimeUnit.SECONDS)).isTrue();
            } catch (InterruptedException interrupted) {
                throw new AssertionError(interrupted);
            }
            String call = planned.value().isNull() ? "delete " + name(prior) : "create " + name(planned.value());
            return new Reply<>(new Applied(planned, false, true), note(call + " for " + name(meta)));
        }

        @Override
        public Reply<Value> upgrade(ResourceType type, Stored stored) {
            return Reply.of(ValueJson.decode(stored.json(), NAMED.type()));
        }

        @Override
        public List<ProviderDiagnostic> configure(Value configuration) {
            return configuration instanceof Mapping mapping
                            && mapping.get("name").isNull()
                    ? List.of()
                    : note("configure " + name(configuration));
        }

        @Override
        public void close() {
            closed = true;
        }

        @Override
        public ProviderSchema schema() {
            return LeasingProvider.this;
        }

        @Override
        public List<ProviderDiagnostic> validateConfiguration(Value configuration) {
            return List.of();
        }

        @Override
        public List<ProviderDiagnostic> validate(Resource.Mode mode, ResourceType type, Value configuration) {
            return List.of();
        }

        @Override
        public Map<String, FunctionSignature> functions() {
            return Map.of();
        }

        @Override
        public Optional<Schema> identitySchema(ResourceType type) {
            return Optional.empty();
        }

        @Override
        public void stop() {}

        @Override
        public Reply<List<Imported>> importById(ResourceType type, String id) {
            throw new AssertionError();
        }

        @Override
        public Reply<List<Imported>> importByIdentity(ResourceType type, Value identity) {
            throw new AssertionError();
        }

        @Override
        public Reply<Remote> move(
                ProviderSource from, String fromType, Stored stored, Bytes privateData, ResourceType to) {
            throw new AssertionError();
        }

        @Override
        public Value call(String name, FunctionSignature signature, List<Value> arguments) {
            throw new AssertionError();
        }

        private static Opened lease(Value value, String privateData, boolean renewable) {
            return new Opened(
                    new Remote(value, Bytes.of(privateData.getBytes(StandardCharsets.UTF_8))),
                    Optional.of(Instant.now().plusMillis(20)).filter(_ -> renewable));
        }
    }
}
