package dev.loam.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.engine.address.ProviderSource;
import dev.loam.engine.address.Resource;
import dev.loam.engine.process.ChildContext;
import dev.loam.engine.provider.Provider;
import dev.loam.engine.provider.ProviderFactory;
import dev.loam.engine.provider.ProviderPackage;
import dev.loam.engine.provider.ProviderSchema;
import dev.loam.engine.provider.Reply;
import dev.loam.engine.schema.Schema;
import dev.loam.engine.schema.SchemaValues;
import dev.loam.engine.value.Bytes;
import dev.loam.engine.value.Conversion;
import dev.loam.engine.value.Mapping;
import dev.loam.engine.value.StringValue;
import dev.loam.engine.value.Value;
import dev.loam.engine.value.ValueJson;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The real providers of the test mirror, driven without the engine. */
public final class Providers {
    private Providers() {}

    public static ProviderPackage unpacked(String type) {
        String namespace = type.equals("postgresql") ? "cyrilgdn" : "hashicorp";
        ProviderSource source = new ProviderSource(ProviderSource.DEFAULT_HOST, namespace, type);
        Path version = only(Tools.MIRROR.resolve(source.toString()));
        Path directory = only(version);
        return new ProviderPackage(
                source,
                version.getFileName().toString(),
                directory,
                only(directory),
                "test:" + type + version.getFileName());
    }

    /** A package whose program is a shell script. */
    public static ProviderPackage scripted(Path directory, String script) throws IOException {
        Path program = Files.writeString(
                Files.createDirectories(directory).resolve("terraform-provider-scripted"), "#!/bin/sh\n" + script);
        assertThat(program.toFile().setExecutable(true)).isTrue();
        return new ProviderPackage(ProviderSource.implied("scripted"), "1.0.0", directory, program, "test:" + script);
    }

    public static ChildContext context(Path folder, Map<String, String> environment) {
        Map<String, String> whole = new HashMap<>(environment);
        whole.put("PATH", "/usr/bin:/bin");
        return new ChildContext(folder, whole, List.of(folder), List.of());
    }

    public static ProviderSchema.ResourceType managed(ProviderFactory factory, String name) {
        return factory.schema().resourceType(Resource.Mode.MANAGED, name).orElseThrow();
    }

    /** A block with these arguments, given as a JSON object, and no others. */
    public static Value block(Schema schema, String json) {
        return block(schema, (Mapping) ValueJson.decodeUntyped(json));
    }

    private static Value block(Schema schema, Mapping arguments) {
        Map<String, Value> all = new HashMap<>(((Mapping) SchemaValues.empty(schema)).entries());
        arguments.entries().forEach((name, value) -> {
            Schema.Nested nested = schema.blocks().get(name);
            Value filled = nested == null ? value : Value.tuple(List.of(block(nested.schema(), (Mapping) value)));
            all.put(name, Conversion.convert(filled, schema.type().attributes().get(name)));
        });
        return Value.object(all);
    }

    public static Provider configured(ProviderFactory factory, String json) {
        Provider provider = factory.start();
        Value configuration = block(factory.schema().configuration(), json);
        assertThat(provider.validateConfiguration(configuration))
                .noneMatch(complaint -> complaint.diagnostic().isError());
        assertThat(provider.configure(configuration))
                .noneMatch(complaint -> complaint.diagnostic().isError());
        return provider;
    }

    public static Provider.Remote planCreate(Provider provider, ProviderSchema.ResourceType type, String json) {
        Value configuration = block(type.schema(), json);
        Provider.Remote nothing = new Provider.Remote(Value.nullOf(type.schema().type()), Bytes.EMPTY);
        return result(provider.plan(type, nothing, configuration, configuration, Value.NULL))
                .object();
    }

    public static Provider.Remote create(Provider provider, ProviderSchema.ResourceType type, String json) {
        return result(provider.apply(
                        type,
                        Value.nullOf(type.schema().type()),
                        planCreate(provider, type, json),
                        block(type.schema(), json),
                        Value.NULL))
                .object();
    }

    public static <T> T result(Reply<T> reply) {
        assertThat(reply.diagnostics())
                .noneMatch(complaint -> complaint.diagnostic().isError());
        return reply.result();
    }

    public static String text(Value object, String attribute) {
        return ((StringValue) ((Mapping) object).get(attribute)).text();
    }

    private static Path only(Path directory) {
        try (Stream<Path> entries = Files.list(directory)) {
            return entries.findFirst().orElseThrow().toRealPath();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
