package dev.loam.engine.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loam.engine.diagnostic.DiagnosticException;
import dev.loam.engine.diagnostic.Diagnostics;
import dev.loam.engine.hcl.Body;
import dev.loam.engine.hcl.BodySchema;
import dev.loam.engine.value.Literals;
import dev.loam.engine.value.Mark;
import dev.loam.engine.value.Value;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConfigLoaderTest {
    @TempDir
    Path directory;

    private ConfigLoader.Loaded load(String layout, VariableInput... variables) {
        Layouts.write(directory, layout);
        return Layouts.load(directory, variables);
    }

    private static VariableInput raw(String name, String text, Mark... marks) {
        return new VariableInput.Raw(name, text, Set.of(marks), "Secret input", false);
    }

    @Test
    void laterSourcesOfAVariableWin() {
        String declarations = Stream.of("a", "b", "c", "d", "e")
                .map("variable \"%s\" {}"::formatted)
                .collect(Collectors.joining(" ; "));
        Layouts.write(
                directory,
                declarations
                        + " @terraform.tfvars b = 2 ; c = 2 ; d = 2 @terraform.tfvars.json {\"c\":3,\"d\":3} @a.auto.tfvars d = 4 ; e = 4 @last.tfvars e = 5");
        ConfigLoader.Request request = Layouts.request(
                directory,
                List.of(raw("a", "1"), raw("b", "1")),
                List.of(new VariableInput.File("last.tfvars")),
                Layouts.NO_FETCHER);
        assertThat(Value.object(new ConfigLoader().load(request).variables().resolve(new Diagnostics())))
                .isEqualTo(Literals.of("{a = \"1\", b = 2, c = 3, d = 4, e = 5}"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '\'', textBlock = """
            nullable = true                            | [1]  | "[1]"
            type = string                              | [1]  | "[1]"
            type = number                              | 010  | 10
            type = any                                 | [1]  | [1]
            type = object({ a = optional(number, 2) }) | {}   | { a = 2 }
            """)
    void readsRawTextAsTheTypeAsks(String argument, String text, String expected) {
        assertThat(load("variable \"v\" { " + argument + " }", raw("v", text, Mark.SECRET))
                        .variables()
                        .resolve(new Diagnostics()))
                .containsEntry("v", Literals.of(expected).marked(Mark.SECRET));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '\'',
            value = {"hunter2", "{ hunter2 = [] }", "[\"hunter2"})
    void neverShowsASecretThatDoesNotFit(String text) {
        RootVariables variables = load("variable \"v\" { type = map(string) }", raw("v", text, Mark.SECRET))
                .variables();
        assertThatThrownBy(() -> variables.resolve(new Diagnostics()))
                .hasMessageContainingAll("main.tf:1", "Secret input")
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void overridesArgumentsAndBlocksButMergesLifecycle() {
        ResourceDeclaration resource =
                load("resource \"a_b\" \"c\" { ; x = 1 ; y = 1 ; kept {} ; dynamic \"rule\" {} ; lifecycle { prevent_destroy = true } ; }"
                                + " @override.tf resource \"a_b\" \"c\" { ; y = 2 ; rule {} ; lifecycle { create_before_destroy = true } ; }")
                        .tree()
                        .root()
                        .resources()
                        .values()
                        .iterator()
                        .next();
        Body.Content content = resource.body()
                .content(
                        BodySchema.of("y")
                                .requiring("x")
                                .block("kept")
                                .block("rule")
                                .block("dynamic", "type"),
                        new Diagnostics());
        assertThat(content.attributes().values())
                .map(attribute -> attribute.expression().range().text())
                .containsExactly("1", "2");
        assertThat(content.blocks()).map(Body.Block::type).containsExactly("kept", "rule");
        assertThat(List.of(
                        resource.lifecycle().preventDestroy(),
                        resource.lifecycle().createBeforeDestroy()))
                .containsOnly(true);
    }

    @Test
    void fetchesWhatEarlyEvaluationNames() {
        Layouts.write(
                directory,
                "variable \"v\" {} ; module \"m\" { ; source = \"a/b/c\" ; version = \"~> ${var.v}\" ; }"
                        + " @.terraform/modules/m/sub/m.tf module \"n\" { source = \"../other\" } @.terraform/modules/m/other/n.tf locals {}");
        List<String> fetched = new ArrayList<>();
        ModuleTree tree = new ConfigLoader()
                .load(Layouts.request(directory, List.of(), List.of(raw("v", "1.2")), (path, source, version) -> {
                    fetched.add(path + " " + source + " " + version.orElseThrow());
                    return ".terraform/modules/m/sub";
                }))
                .tree();
        assertThat(fetched).containsExactly("module.m a/b/c ~> 1.2");
        assertThat(tree.modules().values())
                .map(ModuleDefinition::directory)
                .containsExactly(".", ".terraform/modules/m/sub", ".terraform/modules/m/other");
    }

    @Test
    void reportsAllErrorsWithSuggestions() {
        assertThatThrownBy(
                        () -> load(
                                "variable \"a\" { type = strng } ; module \"m\" { ; source = \"./m\" ; nam = 1 ; } @m/m.tf variable \"name\" { defalt = 1 }"))
                .hasMessageContainingAll(
                        "Did you mean \"string\"?", "Did you mean \"name\"?", "Did you mean \"default\"?");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '\'', textBlock = """
            terraform { ; cloud {} ; }                                   | cloud block
            resource "a_b" "c" { ; provisioner "remote-exec" {} ; }      | "remote-exec"
            resource "a_b" "c" { ; provisioner "file" {} ; }             | "file"
            module "a" { source = "./" } ; module "b" { source = "./" }  | Too many modules
            """)
    void refusesByName(String layout, String message) {
        assertThatThrownBy(() -> load(layout))
                .isInstanceOf(DiagnosticException.class)
                .hasMessageContaining(message);
    }

    @Test
    void recordsTheBackendAndEncryption() {
        ModuleDefinition root =
                load("locals { p = \"x\" } ; terraform { ; encryption {} ; backend \"local\" { path = local.p } ; }")
                        .tree()
                        .root();
        assertThat(root.encryption()).isPresent();
        assertThat(root.backend().orElseThrow().arguments()).containsEntry("path", Value.of("x"));
    }

    @Test
    void warnsOfAMisspeltOptionalAttribute() {
        ModuleTree tree =
                load("module \"m\" { ; source = \"./m\" ; v = [{ prot = 1 }] ; } @m/m.tf variable \"v\" { type = list(object({ port = optional(number) })) }")
                        .tree();
        assertThat(tree.warnings()).singleElement().asString().contains("Did you mean \"port\"?");
    }

    @Test
    void warnsOfAlikeForEach() {
        ModuleTree tree =
                load("locals { k = {} } ; provider \"a\" { ; alias = \"b\" ; for_each = local.k ; } ; resource \"a_b\" \"c\" { ; for_each = local.k ; provider = a.b[each.key] ; }")
                        .tree();
        assertThat(tree.warnings()).singleElement().asString().contains("for_each matches");
    }

    @Test
    void parsesAFileAgainOnlyWhenItChanges() {
        ConfigLoader loader = new ConfigLoader();
        ConfigLoader.Request request = Layouts.request(directory, List.of(), List.of(), Layouts.NO_FETCHER);
        Layouts.write(directory, "locals { a = 1 }");
        ModuleTree first = loader.load(request).tree();
        assertThat(loader.load(request).tree().root().locals().get("a").expression())
                .isSameAs(first.root().locals().get("a").expression());
        Layouts.write(directory, "locals { a = 2 }");
        ModuleTree second = loader.load(request).tree();
        assertThat(second.digest()).isNotEqualTo(first.digest());
        assertThat(second.root().locals().get("a").expression().range().text()).isEqualTo("2");
    }
}
