package dev.loam.engine.config;

import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.DiagnosticException;
import dev.loam.engine.diagnostic.Diagnostics;
import dev.loam.engine.diagnostic.SourceFile;
import dev.loam.engine.diagnostic.SourceRange;
import dev.loam.engine.diagnostic.Suggestion;
import dev.loam.engine.files.Folder;
import dev.loam.engine.hcl.Body;
import dev.loam.engine.hcl.Evaluator;
import dev.loam.engine.hcl.Expression;
import dev.loam.engine.hcl.Hcl;
import dev.loam.engine.hcl.Limits;
import dev.loam.engine.value.Mark;
import dev.loam.engine.value.Text;
import dev.loam.engine.value.Value;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** What the user gave for the root module's variables. */
public final class RootVariables {
    private static final List<String> DEFAULT_FILES = List.of("terraform.tfvars", "terraform.tfvars.json");

    /** Only the value that wins is ever read, so a mistake in one that loses does no harm. */
    private record Given(Function<Variable, Value> read, Optional<SourceRange> place, String origin) {}

    private final Map<String, Variable> declared;
    private final Map<String, Given> given = new HashMap<>();
    private final Diagnostics findings = new Diagnostics();

    RootVariables(Map<String, Variable> declared, ConfigLoader.Request request) {
        this.declared = declared;
        List<VariableInput> inputs = new ArrayList<>(request.environmentVariables());
        List<String> names = ModuleFiles.list(request.folder(), ".");
        Stream.concat(
                        DEFAULT_FILES.stream().filter(names::contains),
                        names.stream()
                                .filter(name -> name.endsWith(".auto.tfvars") || name.endsWith(".auto.tfvars.json")))
                .forEach(name -> inputs.add(new VariableInput.File(name)));
        inputs.addAll(request.variables());
        inputs.forEach(input -> findings.attempt(() -> add(input, request.folder())));
    }

    /**
     * Every declared variable's value, through {@link Variable#accept}; validations are not run. Adds its warnings to the
     * diagnostics, and throws a {@link DiagnosticException} with all errors.
     */
    public Map<String, Value> resolve(Diagnostics diagnostics) {
        return Limits.measured(() -> values(diagnostics));
    }

    private Map<String, Value> values(Diagnostics diagnostics) {
        findings.throwIfErrors();
        diagnostics.addAll(findings.toList());
        Diagnostics errors = new Diagnostics();
        Map<String, Value> values = new LinkedHashMap<>();
        declared.forEach((name, variable) -> {
            errors.attempt(() -> values.put(name, value(variable)));
            if (given.containsKey(name)) {
                variable.deprecation()
                        .ifPresent(message -> diagnostics.add(Diagnostic.warning(
                                variable.range(),
                                "Deprecated variable used from the root module",
                                "The variable \"" + name + "\" is deprecated: " + message)));
            }
        });
        errors.throwIfErrors();
        return Collections.unmodifiableMap(values);
    }

    Value value(Variable variable) {
        findings.throwIfErrors();
        Given input = given.get(variable.name());
        if (input == null) {
            return variable.accept(Optional.empty(), variable.range());
        }
        try {
            return variable.accept(
                    Optional.of(input.read().apply(variable)), input.place().orElse(variable.range()));
        } catch (DiagnosticException failure) {
            throw failure.map(error -> error.subject().equals(Optional.of(variable.range()))
                    ? Diagnostic.error(
                            variable.range(),
                            error.summary(),
                            error.detail() + " The value comes from " + input.origin() + ".")
                    : error);
        }
    }

    private void add(VariableInput input, Folder folder) {
        switch (input) {
            case VariableInput.File(String path) -> addFile(path, folder);
            case VariableInput.Raw raw ->
                add(
                        raw.name(),
                        raw.mustBeDeclared(),
                        new Given(variable -> parse(raw, variable), Optional.empty(), raw.origin()));
            case VariableInput.Typed typed ->
                add(
                        typed.name(),
                        typed.mustBeDeclared(),
                        new Given(_ -> typed.value(), Optional.empty(), typed.origin()));
        }
    }

    private void addFile(String path, Folder folder) {
        byte[] content = ModuleFiles.content(folder, path);
        if (!folder.isSecret(content)) {
            Hcl.parseFile(path, content).attributes(findings).values().forEach(assignment -> add(assignment, Set.of()));
            return;
        }
        Diagnostics own = new Diagnostics();
        own.attempt(() -> Hcl.parseFile(path, content)
                .attributes(own)
                .values()
                .forEach(assignment -> add(assignment, Set.of(Mark.SECRET))));
        own.toList().stream()
                .filter(Diagnostic::isError)
                .map(SecretErrors::withoutDetail)
                .forEach(findings::add);
    }

    private void add(Body.Attribute assignment, Set<Mark> marks) {
        SourceRange place = assignment.expression().range();
        given.put(
                assignment.name(),
                new Given(
                        variable -> constant(assignment::expression, variable, !marks.isEmpty())
                                .marked(marks),
                        Optional.of(place),
                        place.toString()));
        Variable target = declared.get(assignment.name());
        if (target != null) {
            IgnoredAttributes.warn(assignment.expression(), target, findings);
        } else {
            // Without a place, since the line that would be shown may hold a secret under a misspelt name.
            findings.add(undeclared(assignment.name(), place.toString()).asWarning());
        }
    }

    private void add(String name, boolean mustBeDeclared, Given input) {
        given.put(name, input);
        if (mustBeDeclared && !declared.containsKey(name)) {
            findings.add(undeclared(name, input.origin()));
        }
    }

    private Diagnostic undeclared(String name, String origin) {
        return Diagnostic.error(
                "Value for undeclared variable",
                "The root module has no variable " + Text.quote(name) + ", but " + origin + " gives a value for it."
                        + Suggestion.didYouMean(name, declared.keySet()));
    }

    private static Value parse(VariableInput.Raw raw, Variable variable) {
        Value value = variable.type().takesTextLiterally()
                ? Value.of(raw.text())
                : constant(
                        () -> Hcl.parseExpression(new SourceFile("<value for var." + raw.name() + ">", raw.text())),
                        variable,
                        !raw.marks().isEmpty());
        return value.marked(raw.marks());
    }

    private static Value constant(Supplier<Expression> expression, Variable variable, boolean hidden) {
        try {
            return Evaluator.constant(expression.get());
        } catch (DiagnosticException failure) {
            if (!hidden && !variable.sensitive() && !variable.ephemeral()) {
                throw failure;
            }
            throw Diagnostic.error(
                            variable.range(),
                            "Invalid value for input variable",
                            "The text for var." + variable.name()
                                    + " must be a constant such as \"text\", [1, 2] or { a = 1 }. It is not, and it is too secret to show.")
                    .exception();
        }
    }
}
