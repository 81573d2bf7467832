package dev.loam.engine.builtin;

import static dev.loam.testing.Providers.*;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loam.engine.address.ProviderSource;
import dev.loam.engine.files.Folder;
import dev.loam.engine.provider.Provider;
import dev.loam.engine.provider.Reply;
import dev.loam.engine.state.Snapshot;
import dev.loam.engine.state.State;
import dev.loam.engine.state.StoredOutput;
import dev.loam.engine.value.Bytes;
import dev.loam.engine.value.Mapping;
import dev.loam.engine.value.Sequence;
import dev.loam.engine.value.Type;
import dev.loam.engine.value.Value;
import dev.loam.engine.value.ValuePath;
import dev.loam.testing.Tofu;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BuiltinProviderTest {
    private static final List<String> OBJECTS = List.of(
            "{}",
            "{a = 1, long_name = \"x\", nested = {p = null, qq = {r = -2.5}, sss = true, t = [{u = 1}], v = 1.5e30}, y = [], zzz = {}}",
            "{a = [[{a = 1}], {b = 2, cc = [{d = 1}, {e = 2}]}, [[{f = [[{g = 1}], 2]}]]], b = 1, cc = 2}",
            "{a = {\"b c\" = \"q$${a}%%{\\n\\t\\\\\\\"é\\u0001\\u00a0\", \"for\" = 1, \"1a\" = [-1, -2], a-b = 3, é = 4, \"\" = 5}}");

    @TempDir
    Path folder;

    private BuiltinProvider builtin() {
        return new BuiltinProvider(Folder.confined(folder, folder), (namespace, workspace, suffix) -> {
            StoredOutput asked = new StoredOutput(
                    Value.of(namespace.orElse("own") + "/" + workspace + "/" + suffix), false, Optional.empty());
            return Optional.of(new Snapshot("lineage", 1, new State(Map.of(), Map.of("asked", asked)), Map.of()));
        });
    }

    private Value call(String function, Value argument) {
        Provider provider = builtin().start();
        return provider.call(function, provider.functions().get(function), List.of(argument));
    }

    private Reply<Value> remoteState(String arguments) {
        return builtin().start().readData(RemoteState.TYPE, block(RemoteState.TYPE.schema(), arguments), Value.NULL);
    }

    private Mapping outputs(String arguments) {
        return (Mapping) ((Mapping) result(remoteState(arguments))).get("outputs");
    }

    @Test
    void encodesAsTofuDoesAndReadsItsState() throws IOException {
        Files.writeString(folder.resolve("main.tf"), """
                terraform {
                  required_providers { terraform = { source = "terraform.io/builtin/terraform" } }
                }
                locals { objects = [%s] }
                output "objects" { value = local.objects }
                output "expressions" { value = [for object in local.objects : provider::terraform::encode_expr(object)] }
                output "variables" { value = [for object in local.objects : provider::terraform::encode_tfvars(object)] }
                """.formatted(String.join(", ", OBJECTS)));
        Tofu.run(folder, "init").succeeded();
        Tofu.run(folder, "apply", "-auto-approve").succeeded();

        Mapping outputs = outputs("{\"backend\":\"local\",\"defaults\":{\"objects\":1,\"absent\":\"default\"}}");

        assertThat(outputs.get("absent")).isEqualTo(Value.of("default"));
        List<Value> objects = ((Sequence) outputs.get("objects")).elements();
        List<Value> variables = ((Sequence) outputs.get("variables")).elements();
        assertThat(objects.stream().map(object -> call("encode_expr", object)))
                .isEqualTo(((Sequence) outputs.get("expressions")).elements());
        assertThat(objects.stream().map(object -> call("encode_tfvars", object)))
                .isEqualTo(variables);
        assertThat(variables.stream().map(text -> call("encode_tfvars", call("decode_tfvars", text))))
                .isEqualTo(variables);
    }

    @Test
    void functionsRefuseWhatTofuRefuses() {
        assertThatThrownBy(() -> call("encode_tfvars", Value.map(Type.STRING, Map.of())))
                .hasMessageContaining("must be an object");
        assertThatThrownBy(() -> call("encode_tfvars", Value.object(Map.of("a b", Value.NULL))))
                .hasMessageContaining("valid identifier");
        assertThatThrownBy(() -> call("encode_expr", Value.NULL)).hasMessageContaining("must not be null");
        for (String text : List.of("a = b", "a {\n}", "a = ")) {
            assertThatThrownBy(() -> call("decode_tfvars", Value.of(text))).hasMessageContaining("failed to decode");
        }
    }

    @Test
    void remoteStateKeepsToItsBackendsAndItsFolder() {
        assertThat(outputs(
                                "{\"backend\":\"kubernetes\",\"workspace\":\"blue\",\"config\":{\"secret_suffix\":\"net\",\"in_cluster_config\":true}}")
                        .get("asked"))
                .isEqualTo(Value.of("own/blue/net"));
        Map.of(
                        "{\"backend\":\"s3\"}", "the \"s3\" backend",
                        "{\"backend\":\"kubernetes\"}", "\"secret_suffix\" is required",
                        "{\"backend\":\"local\",\"config\":{\"x\":1}}", "unexpected attribute \"x\"",
                        "{\"backend\":\"local\",\"defaults\":{\"a\":1}}", "Unable to find remote state",
                        "{\"backend\":\"local\",\"config\":{\"path\":\"../other.tfstate\"}}",
                                "outside the Stack's folder")
                .forEach((arguments, message) -> assertThat(
                                remoteState(arguments).diagnostics().toString())
                        .contains(message));
    }

    @Test
    void terraformDataIsUpdatedByItsInputAndReplacedByItsTriggers() {
        Provider provider = builtin().start();
        var type = TerraformData.TYPE;
        Provider.Remote created = create(provider, type, "{\"input\":\"one\"}");
        Function<String, Provider.Planned> change = attribute -> {
            Map<String, Value> proposed = new HashMap<>(((Mapping) created.value()).entries());
            proposed.put(attribute, Value.of(2));
            return result(provider.plan(type, created, Value.object(proposed), Value.object(proposed), Value.NULL));
        };

        assertThat(text(created.value(), "output")).isEqualTo("one");
        assertThat(change.apply("input").requiresReplace()).isEmpty();
        assertThat(((Mapping) change.apply("input").object().value()).get("output"))
                .isEqualTo(Value.unknown(Type.NUMBER));
        assertThat(change.apply("triggers_replace").requiresReplace())
                .containsExactly(ValuePath.ROOT.attribute("triggers_replace"));
    }

    @Test
    void aNullResourceMovesToTerraformData() {
        var stored = new Provider.Stored(0, "{\"id\":\"7\",\"triggers\":{\"a\":\"b\"}}", Map.of());
        Provider provider = builtin().start();

        assertThat(result(provider.move(
                                ProviderSource.implied("null"),
                                "null_resource",
                                stored,
                                Bytes.EMPTY,
                                TerraformData.TYPE))
                        .value())
                .isEqualTo(block(TerraformData.TYPE.schema(), "{\"id\":\"7\",\"triggers_replace\":{\"a\":\"b\"}}"));
        assertThat(provider.move(ProviderSource.implied("random"), "random_id", stored, Bytes.EMPTY, TerraformData.TYPE)
                        .hasErrors())
                .isTrue();
    }
}
