package dev.loam.engine.state;

import static dev.loam.engine.state.States.address;
import static dev.loam.engine.state.States.decode;
import static dev.loam.engine.state.States.encode;
import static dev.loam.engine.state.States.object;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.loam.engine.address.Addresses;
import dev.loam.engine.diagnostic.DiagnosticException;
import dev.loam.engine.diagnostic.Diagnostics;
import dev.loam.testing.Tofu;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StateFormatTest {
    private static final String NULL = "provider[\\\"registry.opentofu.org/hashicorp/null\\\"]";

    @Test
    void writesBackWhatTofuWroteByteForByte(@TempDir Path folder) throws IOException {
        Files.createDirectory(folder.resolve("m"));
        Files.writeString(folder.resolve("m/main.tf"), "resource \"terraform_data\" \"in\" { count = 11 }");
        Files.writeString(folder.resolve("main.tf"), """
                locals { zones = toset(["north", "so\\"uth"]) }
                provider "null" {
                  alias    = "zone"
                  for_each = local.zones
                }
                module "m" {
                  source   = "./m"
                  for_each = toset(["k", "é"])
                }
                resource "null_resource" "keyed" {
                  for_each = local.zones
                  provider = null.zone[each.key]
                  triggers = { s = sensitive("x"), html = "<a&b> \\u2028 😀" }
                  lifecycle { create_before_destroy = true }
                }
                resource "terraform_data" "big" {
                  input      = [123456789012345678901234567890.125, null, { a = true }]
                  depends_on = [module.m]
                }
                data "null_data_source" "d" {}
                output "set" { value = local.zones }
                output "hidden" {
                  value     = { n = 0.1 }
                  sensitive = true
                }
                """);
        Tofu.run(folder, "init").succeeded();
        Tofu.run(folder, "apply", "-auto-approve").succeeded();
        String tofus = Files.readString(folder.resolve("terraform.tfstate"));

        assertThat(encode(decode(tofus))).isEqualTo(tofus);
        assertThat(decode(new ObjectMapper()
                        .enable(com.fasterxml.jackson.databind.DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
                        .readTree(tofus)
                        .toPrettyString()))
                .isEqualTo(decode(tofus));
    }

    @Test
    void keepsFieldsThatItDoesNotUse() {
        String json = """
                {"version":4,"terraform_version":"1.14.0","serial":3,"lineage":"l","outputs":{},"resources":[{"mode":"managed","type":"a","name":"b",\
                "later":{"x":[1.50]},"provider":"%s","instances":[{"status":"tainted","deposed":"0123abcd","schema_version":2,"attributes_flat":{"id":"1"},\
                "sensitive_attributes":[],"private":"AAE=","identity":{"id":"1"},"identity_schema_version":0}]}],"check_results":[],"future":true}
                """.formatted(NULL);
        assertThat(encode(decode(json))).isEqualTo(json);
    }

    @Test
    void takesTheInstancesProviderOverTheResourcesAndWarns() {
        Diagnostics diagnostics = new Diagnostics();
        String json = resource("\"provider\":\"" + NULL + "\",", "{\"provider\":\"" + NULL + ".zone[\\\"a\\\"]\"}");
        Snapshot snapshot = StateFormat.decode(json.getBytes(StandardCharsets.UTF_8), diagnostics);

        assertThat(diagnostics.toList()).singleElement().asString().startsWith("a.b: Provider field conflict in state");
        assertThat(encode(snapshot))
                .containsOnlyOnce("\"provider\"")
                .contains("[{\"provider\":\"" + NULL + ".zone[\\\"a\\\"]\"");
    }

    @Test
    void foldsUnkeyedProvidersOntoTheResource() {
        assertThat(encode(decode(resource("", "{\"provider\":\"" + NULL + "\"}"))))
                .containsOnlyOnce("\"provider\"")
                .contains(NULL + "\",\"instances\"");
    }

    @Test
    void keepsInstancesThatAreHalfwayBetweenTwoProviderBlocksReadableToTofu(@TempDir Path folder) throws IOException {
        String provider = "provider[\"terraform.io/builtin/terraform\"]";
        Snapshot snapshot = new Snapshot(
                "l",
                1,
                new State(
                        Map.of(
                                address("a[0]"), object("0"),
                                address("a[1]"), object("1", Addresses.providerInstance(provider + ".zone[\"x\"]"))),
                        Map.of()),
                Map.of());
        Files.writeString(folder.resolve("terraform.tfstate"), encode(snapshot));

        assertThat(decode(encode(snapshot))).isEqualTo(snapshot);
        assertThat(Tofu.run(folder, "state", "list").succeeded().out())
                .isEqualTo("terraform_data.a[0]\nterraform_data.a[1]\n");
    }

    @Test
    void sharesDependenciesBetweenInstances() {
        String instance = "{\"index_key\":%d,\"dependencies\":[\"z.z\",\"module.m[0].a.a[1]\"]}";
        List<StoredObject> objects = List.copyOf(
                decode(resource("\"provider\":\"provider.null\",", instance.formatted(0) + "," + instance.formatted(1)))
                        .state()
                        .objects()
                        .values());

        assertThat(objects.getFirst().dependencies())
                .hasToString("[module.m.a.a, z.z]")
                .isSameAs(objects.getLast().dependencies());
    }

    @Test
    void readsFilesAsEditorsSaveThem() {
        String json = resource("\"provider\":\"" + NULL + "\",", "{}");
        assertThat(decode("")).isEqualTo(Snapshot.NONE);
        assertThat(decode(" \r\n")).isEqualTo(Snapshot.NONE);
        assertThat(decode("\uFEFF" + json + "\r\n")).isEqualTo(decode(json));
        assertThat(StateFormat.decode(json.getBytes(StandardCharsets.UTF_16), new Diagnostics()))
                .isEqualTo(decode(json));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {"version":5,"resources":{}}                | format version 5
            {"version":3,"modules":[]}                  | Upgrade it first
            {}                                          | no "version"
            null                                        | no "version"
            []                                          | must be an object
            {"version":4,"serial":-1}                   | /serial must be a whole number
            {"version":4}{"version":4}                  | more text
            {"version":4,"lineage":hunter2}             | not valid JSON at line 1
            {"version":4,"resources":[{"mode":"managed" | not valid JSON
            {"version":4,"resources":[null]}            | a type and a name
            {"encrypted_data":"","encryption_version":"v0"} | encrypted
            {"version":4,"outputs":{"o":{"value":"hunter2","type":"number"}}} | The output "o"
            """)
    void refusesWhatItCannotReadWhole(String json, String message) {
        assertThatThrownBy(() -> decode(json))
                .isInstanceOf(DiagnosticException.class)
                .hasMessageContaining(message)
                .hasMessageNotContaining("hunter2");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            ``                         | {}                                                    | Provider field missing state
            "provider":"P.z[\\"a\\"]", | {}                                                    | has an instance key
            "provider":"P",            | {},{}                                                 | Duplicate resource instance
            "provider":"P",            | {"status":"ready"}                                    | "tainted" or absent
            "provider":"P",            | {"deposed":"abc"}                                     | 8 characters
            "provider":"P",            | {"index_key":1.5}                                     | a whole number
            "provider":"P",            | {"sensitive_attributes":[[{"type":"other"}]]}         | list of paths
            "provider":"nonsense!",    | {}                                                    | not the address of a provider
            ``                         | {"index_key":0,"provider":"P.a"},{"provider":"P.b"}   | Provider instance field conflict
            """)
    void refusesAnInvalidResource(String fields, String instances, String message) {
        assertThatThrownBy(() -> decode(resource(fields.replace("P", NULL), instances.replace("P", NULL))))
                .isInstanceOf(DiagnosticException.class)
                .hasMessageContaining(message);
    }

    @Test
    void refusesEveryTruncation() {
        String json = resource(
                "\"provider\":\"" + NULL + "\",", "{\"attributes\":{\"a\":[1,\"b\"]},\"dependencies\":[\"a.a\"]}");
        for (int length = 1; length < json.length(); length++) {
            String start = json.substring(0, length);
            assertThatThrownBy(() -> decode(start)).as(start).isInstanceOf(DiagnosticException.class);
        }
    }

    private static String resource(String fields, String instances) {
        return "{\"version\":4,\"resources\":[{\"mode\":\"managed\",\"type\":\"a\",\"name\":\"b\",%s\"instances\":[%s]}]}"
                .formatted(fields, instances);
    }
}
