package dev.loam.oracle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.engine.address.Addresses;
import dev.loam.engine.apply.ApplyListener;
import dev.loam.engine.apply.ApplyResult;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.DiagnosticException;
import dev.loam.engine.diagnostic.DiagnosticText;
import dev.loam.engine.diagnostic.Diagnostics;
import dev.loam.engine.plan.Plan;
import dev.loam.engine.plan.PlanOptions;
import dev.loam.engine.render.PlanJson;
import dev.loam.engine.run.Run;
import dev.loam.engine.state.LocalState;
import dev.loam.engine.state.Snapshot;
import dev.loam.testing.Command;
import dev.loam.testing.Tofu;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** An engine that plans and applies a folder, with its state in {@code terraform.tfstate} there. */
public interface Contender {
    /** @param plan as JSON; empty if planning failed */
    record Outcome(Optional<String> plan, Optional<String> error) {
        Optional<String> failedPhase() {
            return error.map(_ -> plan.isPresent() ? "apply" : "plan");
        }
    }

    Outcome run(Path folder, Step step, boolean apply) throws IOException;

    static Outcome tofu(Path folder, Step step, boolean apply) {
        List<String> plan = new ArrayList<>(List.of("plan", "-no-color", "-out=.terraform-plan"));
        plan.addAll(step.options());
        Command last = Tofu.run(folder, "init", "-no-color", "-upgrade");
        if (last.exitCode() == 0) {
            last = Tofu.run(folder, plan.toArray(String[]::new));
        }
        if (last.exitCode() != 0) {
            return new Outcome(Optional.empty(), Optional.of(last.out() + last.err()));
        }
        Optional<String> json = Optional.of(
                Tofu.run(folder, "show", "-json", ".terraform-plan").succeeded().out());
        return new Outcome(
                json,
                Optional.of(".terraform-plan")
                        .filter(_ -> apply)
                        .map(saved -> Tofu.run(folder, "apply", "-no-color", saved))
                        .filter(applied -> applied.exitCode() != 0)
                        .map(applied -> applied.out() + applied.err()));
    }

    static Outcome loam(Path folder, Step step, boolean apply) throws IOException {
        PlanOptions options = new PlanOptions(
                step.mode(),
                step.values("-target").map(Addresses::target).toList(),
                step.values("-exclude").map(Addresses::target).toList(),
                step.values("-replace").map(Addresses::resourceInstance).toList(),
                false,
                false,
                Map.of(),
                Instant.now());
        StringWriter json = new StringWriter();
        try (Run run = LocalEngine.open(folder);
                LocalState state = LocalState.lock(folder.resolve("terraform.tfstate"), "apply")) {
            Snapshot stored = state.read(new Diagnostics());
            Plan plan = run.plan(stored, options);
            PlanJson.writeWhole(plan, run.graph(), json);
            Optional<ApplyResult> result = apply
                    ? Optional.of(run.apply(plan, state.recorder(stored), new ApplyListener() {}))
                    : Optional.empty();
            return new Outcome(
                    Optional.of(json.toString()),
                    result.filter(applied -> !applied.succeeded()).map(applied -> text(applied.diagnostics())));
        } catch (DiagnosticException failure) {
            return new Outcome(Optional.empty(), Optional.of(text(failure.diagnostics())));
        }
    }

    private static String text(List<Diagnostic> diagnostics) {
        String text = diagnostics.stream()
                .filter(Diagnostic::isError)
                .map(diagnostic -> DiagnosticText.render(diagnostic, false))
                .collect(Collectors.joining("\n"));
        assertThat(text).doesNotContain("Internal error");
        return text;
    }
}
