package dev.loam.engine.plugin;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.provider.Provider;
import dev.loam.engine.provider.ProviderFactory;
import dev.loam.engine.provider.ProviderPackage;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One package in one run. */
final class PluginFactory implements ProviderFactory {
    private final ProviderPackage unpacked;
    private final SchemaCache.Slot slot;
    private final Answers answers;
    private final Supplier<Connection> launcher;
    /** The process that gave the schema, until somebody needs a provider. */
    private final AtomicReference<@Nullable Connection> spare = new AtomicReference<>();

    PluginFactory(ProviderPackage unpacked, SchemaCache.Slot slot, Answers answers, Supplier<Connection> launcher) {
        this.unpacked = unpacked;
        this.slot = slot;
        this.answers = answers;
        this.launcher = launcher;
    }

    @Override
    public PackageSchema schema() {
        try {
            return slot.get(() -> {
                Connection connection = launcher.get();
                ByteString reply = askForSchema(connection);
                spare.set(connection);
                return reply;
            });
        } catch (IOException malformed) {
            throw Diagnostic.error(
                            "Invalid provider schema",
                            "The schema of provider %s cannot be read: %s"
                                    .formatted(unpacked.source(), malformed.getMessage()))
                    .exception();
        }
    }

    @Override
    public Provider start() {
        PackageSchema schema = schema();
        Connection connection = spare.getAndSet(null);
        if (connection == null) {
            connection = launcher.get();
            if (schema.needsSchemaCall()) {
                var _ = askForSchema(connection);
            }
        }
        return new PluginProvider(unpacked.source(), connection, schema, answers);
    }

    private static ByteString askForSchema(Connection connection) {
        try {
            return UnsafeByteOperations.unsafeWrap(connection.call(Call.SCHEMA, Connection.NO_REQUEST));
        } catch (CallFailure failure) {
            connection.close();
            throw failure.diagnostic().exception();
        }
    }
}
