package dev.loam.engine.eval;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loam.engine.config.Layouts;
import dev.loam.engine.diagnostic.Cancellation;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.DiagnosticException;
import dev.loam.engine.plan.PlanOptions;
import dev.loam.engine.run.Engine;
import dev.loam.engine.run.Run;
import dev.loam.engine.state.Snapshot;
import dev.loam.oracle.LocalEngine;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MessagesTest {
    @TempDir
    Path folder;

    @Test
    void aDeprecatedVariableIsReportedWhereACallSetsIt() {
        assertThat(messages("""
                module "m" { ; source = "./m" ; old = null ; } ; module "n" { source = "./m" } \
                @m/m.tf variable "old" { ; default = 1 ; deprecated = "Use new." ; }""")).singleElement().asString().contains("main.tf:3", "\"old\" is deprecated: Use new.");
    }

    @Test
    void aFailedValidationNamesTheCall() {
        assertThat(messages("""
                module "m" { ; source = "./m" ; size = 0 ; } \
                @m/m.tf variable "size" { ; validation { ; condition = var.size > 0 ; error_message = "Too small." ; } ; }"""))
                .singleElement()
                .asString()
                .contains("Too small.", "var.size is 0", "var.size is set at main.tf:3");
    }

    @Test
    void aWrongForEachShowsItsValuesUnlessTheyAreSensitive() {
        assertThat(messages("""
                locals { ; a = ["x"] ; b = sensitive({ marker = 1 }) ; } ; resource "terraform_data" "a" { for_each = local.a } ; \
                resource "terraform_data" "b" { for_each = local.b }"""))
                .satisfiesExactly(
                        first -> assertThat(first).contains("local.a is a tuple with 1 element"),
                        second -> assertThat(second)
                                .contains("local.b is a sensitive value")
                                .doesNotContain("marker"));
    }

    @Test
    void anAssertionThatIsNotKnownYetAndAnIdleIgnoreChangesDrawWarnings() {
        assertThat(messages("""
                resource "terraform_data" "a" { ; lifecycle { ignore_changes = [id] } ; } ; \
                check "c" { ; assert { ; condition = terraform_data.a.id != "" ; error_message = "x" ; } ; }"""))
                .satisfiesExactly(
                        first -> assertThat(first).contains("Redundant ignore_changes element"),
                        second -> assertThat(second).contains("Check block assertion known after apply"));
    }

    @Test
    void aLongErrorMessageIsCut() {
        assertThat(messages("""
                output "o" { ; value = 1 ; precondition { ; condition = path.root == "" ; error_message = format("%0999999d", 1) ; } ; }""")).singleElement().asString().contains("000...").hasSizeLessThan(17_000);
    }

    @Test
    void theOperatorRefusesARootWithoutFilesBeforeItCouldDestroy() {
        try (Engine engine = LocalEngine.engine(true)) {
            assertThatThrownBy(() -> LocalEngine.open(engine, folder, List.of(), new Cancellation()))
                    .hasMessageContaining("No configuration files");
        }
    }

    private List<String> messages(String layout) {
        Layouts.write(folder, layout);
        List<Diagnostic> all = new ArrayList<>();
        try (Run run = LocalEngine.open(folder)) {
            all.addAll(run.warnings());
            all.addAll(run.plan(Snapshot.NONE, PlanOptions.of(PlanOptions.Mode.NORMAL))
                    .warnings());
        } catch (DiagnosticException failure) {
            all.addAll(failure.diagnostics());
        }
        return all.stream()
                .map(diagnostic -> diagnostic + " " + diagnostic.values())
                .toList();
    }
}
