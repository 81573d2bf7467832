package dev.loam.engine.plugin;

import static dev.loam.testing.Providers.*;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.loam.engine.address.ProviderSource;
import dev.loam.engine.address.Resource;
import dev.loam.engine.diagnostic.Cancellation;
import dev.loam.engine.function.FunctionSignature;
import dev.loam.engine.process.Children;
import dev.loam.engine.process.Launcher;
import dev.loam.engine.provider.Provider;
import dev.loam.engine.provider.ProviderFactory;
import dev.loam.engine.provider.ProviderPackage;
import dev.loam.engine.provider.ProviderSchema;
import dev.loam.engine.schema.Schema;
import dev.loam.engine.value.Type;
import dev.loam.engine.value.Value;
import dev.loam.engine.value.ValueJson;
import dev.loam.engine.value.ValuePath;
import dev.loam.testing.Command;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class PluginsTest {
    @TempDir
    Path folder;

    @TempDir
    Path cache;

    private final List<String> calls = new java.util.concurrent.CopyOnWriteArrayList<>();
    private final Cancellation cancellation = new Cancellation();
    private Plugins plugins;
    private Children children;

    @BeforeEach
    void open() {
        plugins = plugins(Plugins.Settings.local());
        children = Launcher.direct().open(context(folder, Map.of()));
    }

    @AfterEach
    void close() {
        children.close();
        plugins.close();
    }

    private Plugins plugins(Plugins.Settings settings) {
        if (plugins != null) {
            plugins.close();
        }
        plugins = new Plugins(cache, settings);
        plugins.listen((_, call, _, _) -> calls.add(call));
        return plugins;
    }

    private ProviderFactory factory(String type) {
        return factory(unpacked(type));
    }

    private ProviderFactory factory(ProviderPackage unpacked) {
        return plugins.factory(unpacked, children, "stack", cancellation);
    }

    private static Provider.Stored stored(ProviderSchema.ResourceType type, Value object) {
        return new Provider.Stored(
                type.version(), ValueJson.encode(object, type.schema().type()), Map.of());
    }

    @ParameterizedTest
    @EnumSource
    void takesAnObjectThroughItsLife(Plugins.Guard guard) throws IOException {
        plugins(Plugins.Settings.shared().withGuard(guard));
        children = guard == Plugins.Guard.NONE ? children : Launcher.sandboxed().open(context(folder, Map.of()));
        ProviderFactory factory = factory("local");
        var type = managed(factory, "local_file");
        Provider provider = configured(factory, "{}");

        Provider.Remote created = create(provider, type, "{\"filename\":\"note\",\"content\":\"één\"}");
        assertThat(folder.resolve("note")).content(StandardCharsets.UTF_8).isEqualTo("één");
        assertThat(result(provider.read(type, created, Value.NULL)).value()).isEqualTo(created.value());

        Value changed = block(type.schema(), "{\"filename\":\"note\",\"content\":\"two\"}");
        assertThat(result(provider.plan(type, created, changed, changed, Value.NULL))
                        .requiresReplace())
                .contains(ValuePath.ROOT.attribute("content"));

        Files.delete(folder.resolve("note"));
        assertThat(result(provider.read(type, created, Value.NULL)).value().isNull())
                .isTrue();
    }

    @Test
    void speaksProtocol6WithNestedAttributesAndFunctions() {
        ProviderFactory factory = factory("kubernetes");
        assertThat(managed(factory, "kubernetes_secret_v1")
                        .schema()
                        .attributes()
                        .get("data_wo")
                        .is(Schema.Flag.WRITE_ONLY))
                .isTrue();
        Provider provider = factory.start();
        FunctionSignature decode = provider.functions().get("manifest_decode");

        Value manifest = provider.call(
                "manifest_decode", decode, List.of(Value.of("apiVersion: v1\nkind: Namespace\nmetadata: {name: a}")));

        assertThat(text(manifest, "kind")).isEqualTo("Namespace");
        assertThat(provider.call("manifest_decode", decode, List.of(Value.unknown(Type.STRING)))
                        .isKnown())
                .isFalse();
        assertThatThrownBy(() -> provider.call("manifest_decode", decode, List.of(Value.of("a: ["))))
                .hasMessageContaining("YAML");
    }

    @Test
    void readsTheWriteOnlyFlagOfProtocol5AndOpensEphemeralResources() {
        ProviderFactory factory = factory("tls");
        var attributes = managed(factory, "tls_self_signed_cert").schema().attributes();
        assertThat(managed(factory("postgresql"), "postgresql_role")
                        .schema()
                        .attributes()
                        .get("password_wo")
                        .is(Schema.Flag.WRITE_ONLY))
                .isTrue();
        assertThat(attributes.get("private_key_pem").flags())
                .contains(Schema.Flag.SENSITIVE)
                .doesNotContain(Schema.Flag.WRITE_ONLY);
        var type = factory.schema()
                .resourceType(Resource.Mode.EPHEMERAL, "tls_private_key")
                .orElseThrow();
        Provider provider = configured(factory, "{}");

        Provider.Opened opened = result(provider.open(type, block(type.schema(), "{\"algorithm\":\"ED25519\"}")));

        assertThat(text(opened.object().value(), "private_key_pem")).contains("PRIVATE KEY");
        assertThat(provider.closeEphemeral(type, opened.object().privateData())).isEmpty();
    }

    @Test
    void fetchesASchemaOnceAndUsesThatProcess() throws IOException {
        factory("null").start();
        assertThat(calls).containsExactly("Launch", "GetProviderSchema");

        calls.clear();
        plugins(Plugins.Settings.local());
        assertThat(factory("null").schema().typeNames(Resource.Mode.MANAGED)).containsExactly("null_resource");
        assertThat(calls).isEmpty();

        try (Stream<Path> files = Files.walk(cache)) {
            Path file = files.filter(Files::isRegularFile).findFirst().orElseThrow();
            byte[] whole = Files.readAllBytes(file);
            Files.delete(file);
            Files.write(file, Arrays.copyOf(whole, whole.length / 2));
        }
        plugins(Plugins.Settings.local());
        assertThat(managed(factory("null"), "null_resource").schema().attributes())
                .containsOnlyKeys("id", "triggers");
        assertThat(calls).containsExactly("Launch", "GetProviderSchema");
    }

    @Test
    void aSchemaIsNotSharedWithRunsThatHaveOtherVariables() {
        factory("null").schema();
        for (var environment : List.of(
                Map.of("TF_VAR_a", "1"),
                Map.of("ADDRESS", "one"),
                Map.of("ADDRESS", "two"),
                Map.of("BETA", "true"),
                Map.of("BETA", "false"))) {
            try (Children other = Launcher.direct().open(context(folder, environment))) {
                plugins.factory(unpacked("null"), other, "other", cancellation).schema();
            }
        }
        assertThat(calls).filteredOn("GetProviderSchema"::equals).hasSize(4);
    }

    @Test
    void remembersOnlyAcceptedValuesWithinOneScope() {
        ProviderFactory factory = factory("random");
        var type = managed(factory, "random_string");
        Provider provider = factory.start();
        Provider otherStack = plugins.factory(unpacked("random"), children, "other", cancellation)
                .start();
        Value deprecated = block(type.schema(), "{\"length\":4,\"number\":true}");
        Value wrong = block(type.schema(), "{\"length\":-1}");
        calls.clear();

        var warnings = provider.validate(Resource.Mode.MANAGED, type, deprecated);
        assertThat(warnings).isNotEmpty().isEqualTo(provider.validate(Resource.Mode.MANAGED, type, deprecated));
        assertThat(calls).hasSize(1);

        otherStack.validate(Resource.Mode.MANAGED, type, deprecated);
        provider.validate(Resource.Mode.MANAGED, type, wrong);
        assertThat(provider.validate(Resource.Mode.MANAGED, type, wrong)
                        .getFirst()
                        .path())
                .isEqualTo(ValuePath.ROOT.attribute("length"));
        assertThat(calls).hasSize(4);
    }

    @Test
    void validatesAgainUnderAnotherProviderConfiguration() {
        ProviderFactory factory = factory("tls");
        var type = managed(factory, "tls_private_key");
        Value key = block(type.schema(), "{\"algorithm\":\"RSA\"}");
        Provider first = configured(factory, "{}");
        Provider same = configured(factory, "{}");
        Provider other = configured(factory, "{\"proxy\":{\"from_env\":false}}");
        calls.clear();

        first.validate(Resource.Mode.MANAGED, type, key);
        same.validate(Resource.Mode.MANAGED, type, key);
        assertThat(calls).hasSize(1);

        other.validate(Resource.Mode.MANAGED, type, key);
        assertThat(calls).hasSize(2);
    }

    @Test
    void upgradesOnlyWhatItHasNotSeen() {
        ProviderFactory factory = factory("null");
        var type = managed(factory, "null_resource");
        Provider provider = configured(factory, "{}");
        Value created = create(provider, type, "{\"triggers\":{\"a\":\"b\"}}").value();
        calls.clear();

        assertThat(result(provider.upgrade(type, stored(type, created)))).isEqualTo(created);
        assertThat(calls).isEmpty();

        var withDropped =
                new Provider.Stored(0, "{\"id\":\"1\",\"dropped\":[{}],\"triggers\":{\"dropped\":\"kept\"}}", Map.of());
        Value expected = block(type.schema(), "{\"id\":\"1\",\"triggers\":{\"dropped\":\"kept\"}}");
        assertThat(result(provider.upgrade(type, withDropped))).isEqualTo(expected);
        assertThat(result(provider.upgrade(type, withDropped))).isEqualTo(expected);
        assertThat(calls).containsExactly("UpgradeResourceState");

        assertThat(provider.upgrade(type, new Provider.Stored(1, "{}", Map.of()))
                        .diagnostics()
                        .toString())
                .contains("managed by newer provider version");
    }

    @Test
    void aLaterProcessUpgradesOnlyWhatHasChangedSince() {
        List<Long> upgrades = new ArrayList<>();
        for (String id : List.of("1", "1", "2", "1")) {
            try (CurrentObjects current = new CurrentObjects(cache.resolve("current"))) {
                plugins(Plugins.Settings.local()).recall(current);
                ProviderFactory factory = factory("null");
                var type = managed(factory, "null_resource");
                Value object = block(type.schema(), "{\"id\":\"%s\"}".formatted(id));
                calls.clear();
                assertThat(result(configured(factory, "{}").upgrade(type, stored(type, object))))
                        .isEqualTo(object);
                upgrades.add(
                        calls.stream().filter("UpgradeResourceState"::equals).count());
            }
        }
        assertThat(upgrades).containsExactly(1L, 0L, 1L, 1L);
    }

    @Test
    void aProviderThatEndsEarlyFailsWithItsOutput() throws IOException {
        var broken = factory(scripted(cache.resolve("p"), "seq 100000; echo no licence >&2; exit 3"));

        assertThatThrownBy(broken::schema)
                .hasMessageContaining("exit code 3")
                .hasMessageEndingWith("no licence")
                .message()
                .hasSizeLessThan(9000);
    }

    @Test
    void aProviderThatNeverAnswersIsEnded() throws IOException {
        plugins(new Plugins.Settings(Plugins.Guard.NONE, 1 << 20, Duration.ofSeconds(1)));
        var silent = factory(scripted(cache.resolve("p"), "echo $$ > pid; echo waiting; exec sleep 600"));

        assertThatThrownBy(silent::schema)
                .hasMessageContaining("no plugin handshake")
                .hasMessageContaining("waiting");
        long pid = Long.parseLong(Files.readString(folder.resolve("pid")).strip());
        await().until(() -> ProcessHandle.of(pid).isEmpty());
    }

    @Test
    void refusesOtherProtocolsAndForeignSockets() throws IOException {
        plugins(Plugins.Settings.shared());
        var old = factory(scripted(cache.resolve("old"), "echo \"1|4|unix|$TMPDIR/s|netrpc\"; exec sleep 600"));
        var foreign = factory(scripted(
                cache.resolve("foreign"),
                "touch s; ln -s $PWD/s $TMPDIR/s; echo \"1|5|unix|$TMPDIR/s|grpc|x\"; exec sleep 600"));

        assertThatThrownBy(old::schema).hasMessageContaining("protocol 4");
        assertThatThrownBy(foreign::schema).hasMessageContaining("not in the folder");
    }

    @Test
    void aProviderAnswersOnlyTheKeyThatItWasStartedFor() throws IOException {
        plugins(Plugins.Settings.shared().withGuard(Plugins.Guard.SANDBOX_OR_MUTUAL_TLS));
        String program = " exec " + unpacked("null").executable();
        var anotherRuns = factory(scripted(
                cache.resolve("a"),
                "export PLUGIN_CLIENT_CERT='%s';".formatted(new MutualTls().certificatePem()) + program));
        var cleartext = factory(scripted(cache.resolve("b"), "unset PLUGIN_CLIENT_CERT;" + program));

        assertThatThrownBy(anotherRuns::schema).hasMessageContaining("GetProviderSchema call");
        assertThatThrownBy(cleartext::schema).hasMessageContaining("does not offer mutual TLS");
        assertThat(factory(scripted(cache.resolve("c"), program)).schema().typeNames(Resource.Mode.MANAGED))
                .isNotEmpty();
    }

    @Test
    void aCrashDuringApplyIsNoAnswer() throws IOException {
        ProviderFactory factory = factory(scripted(
                cache.resolve("p"), "echo $$ > pid; exec " + unpacked("time").executable()));
        var type = managed(factory, "time_sleep");
        Provider provider = configured(factory, "{}");
        String arguments = "{\"create_duration\":\"10m\"}";
        Provider.Remote planned = planCreate(provider, type, arguments);
        var applying = CompletableFuture.supplyAsync(() -> provider.apply(
                type, Value.nullOf(type.schema().type()), planned, block(type.schema(), arguments), Value.NULL));

        Command.run(folder, Map.of(), "sh", "-c", "kill -ABRT $(cat pid)").succeeded();

        assertThat(applying.join().result().answered()).isFalse();
        assertThat(applying.join().diagnostics().toString()).contains("Plugin did not respond", "goroutine");
    }

    @Test
    void aReplyOverTheLimitIsRefused() throws IOException {
        plugins(new Plugins.Settings(Plugins.Guard.NONE, 100_000, Duration.ofMinutes(1)));
        Files.writeString(folder.resolve("large"), "x".repeat(100_000));
        ProviderFactory factory = factory("local");
        var type =
                factory.schema().resourceType(Resource.Mode.DATA, "local_file").orElseThrow();

        var reply =
                configured(factory, "{}").readData(type, block(type.schema(), "{\"filename\":\"large\"}"), Value.NULL);

        assertThat(reply.diagnostics().toString()).contains("Provider message too large", "100000");
    }

    @Test
    void rejectsRepliesThatBreakTheirSchema() {
        Schema schema = new Schema(
                Map.of("secret", Schema.Attribute.of(Type.STRING, Schema.Flag.OPTIONAL, Schema.Flag.WRITE_ONLY)),
                Map.of());
        var type = new ProviderSchema.ResourceType("thing", 0, schema);
        ReplyValues values = new ReplyValues(ProviderSource.implied("test"));

        var leaked = values.read(
                Call.READ, type, Messages.encode(block(schema, "{\"secret\":\"marker\"}"), schema.type()), List.of());
        var misfit = values.read(Call.PLAN, type, Messages.encode(Value.of("text"), Type.STRING), List.of());

        assertThat(leaked.toString()).contains("write-only attribute").doesNotContain("marker");
        assertThat(misfit.diagnostics().toString()).contains("Provider produced invalid plan");
    }
}
