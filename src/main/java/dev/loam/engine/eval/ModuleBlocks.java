package dev.loam.engine.eval;

import static dev.loam.engine.eval.ModuleValues.filled;

import dev.loam.engine.address.InstanceKey;
import dev.loam.engine.address.ProviderBlock;
import dev.loam.engine.analysis.CompiledProvider;
import dev.loam.engine.analysis.Vertex;
import dev.loam.engine.config.Condition;
import dev.loam.engine.config.Output;
import dev.loam.engine.config.ProviderDeclaration;
import dev.loam.engine.config.Repetition;
import dev.loam.engine.config.Variable;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.DiagnosticException;
import dev.loam.engine.hcl.Body;
import dev.loam.engine.hcl.Evaluator;
import dev.loam.engine.hcl.Expression;
import dev.loam.engine.hcl.Scope;
import dev.loam.engine.schema.SchemaValues;
import dev.loam.engine.value.Mark;
import dev.loam.engine.value.Value;
import dev.loam.engine.value.Weights;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Evaluates variables, outputs, checks and provider blocks in one module instance. */
final class ModuleBlocks {
    private ModuleBlocks() {}

    static void variable(Evaluation evaluation, ModuleValues module, String name) {
        Variable variable = filled(module.definition.variables(), name);
        boolean validating = evaluation.phase() == Phase.VALIDATE;
        Value value = Value.UNKNOWN;
        Optional<Expression> argument = module.path.isRoot()
                ? Optional.empty()
                : Optional.ofNullable(evaluation
                                .context()
                                .graph()
                                .tree()
                                .call(module.path)
                                .arguments()
                                .get(name))
                        .map(Body.Attribute::expression);
        if (!module.path.isRoot()) {
            value = evaluation
                    .memory()
                    .keep(() -> variable.accept(
                            argument.map(given -> Evaluator.evaluate(given, evaluation.callScope(module))),
                            argument.map(Expression::range).orElse(variable.range())));
        } else if (!validating) {
            value = evaluation.rootVariable(name);
        }
        module.variables.put(name, value);
        try {
            conditions(evaluation, new Vertex.OfVariable(module.path, name), module)
                    .check(
                            variable.validations(),
                            evaluation.scope(module),
                            "Invalid value for variable \"%s\"".formatted(name));
        } catch (DiagnosticException failure) {
            // The rule is in the module, and what its user has to mend is in the call.
            throw failure.map(error -> error.withValues(Stream.concat(
                            error.values().stream(),
                            argument.map(given -> "var." + name + " is set at " + given.range()).stream())
                    .toList()));
        }
        if (validating) {
            module.variables.put(
                    name,
                    declared(Value.unknown(variable.type().valueType()), variable.sensitive(), variable.ephemeral()));
        }
    }

    static void output(Evaluation evaluation, ModuleValues module, String name) {
        Output output = filled(module.definition.outputs(), name);
        Scope scope = evaluation.scope(module);
        conditions(evaluation, new Vertex.OfOutput(module.path, name), module)
                .check(output.preconditions(), scope, "Module output value precondition failed");
        Value value = Evaluator.evaluate(output.expression(), scope);

        if (!output.ephemeral() && value.deepMarks().contains(Mark.EPHEMERAL)) {
            throw Diagnostic.error(
                            output.range(),
                            "Output does not allow ephemeral value",
                            "The output \"%s\" holds an ephemeral value. Use ephemeralasnull(), or, in a called module, set ephemeral = true."
                                    .formatted(name))
                    .exception();
        }
        if (module.path.isRoot() && !output.sensitive() && value.deepMarks().contains(Mark.SENSITIVE)) {
            throw Diagnostic.error(
                            output.range(),
                            "Output refers to sensitive values",
                            "To export the output \"%s\" on purpose, add sensitive = true to it.".formatted(name))
                    .exception();
        }
        if (module.path.isRoot()) {
            evaluation.memory().addCopies(Weights.of(value));
            evaluation.memory().check();
        }
        module.outputs.put(name, declared(value, output.sensitive(), output.ephemeral()));
    }

    static void check(Evaluation evaluation, ModuleValues module, String name) {
        List<Condition> assertions = filled(module.definition.checks(), name).assertions();
        Scope scope = evaluation.scope(module);
        if (evaluation.phase() != Phase.VALIDATE) {
            conditions(evaluation, new Vertex.OfCheck(module.path, name), module)
                    .check(assertions, scope, "Check block assertion failed");
            return;
        }
        for (Condition assertion : assertions) {
            Evaluator.evaluate(assertion.condition(), scope);
            Evaluator.evaluate(assertion.errorMessage(), scope);
        }
    }

    /** The configuration of each instance of the block. */
    static Map<InstanceKey, Value> provider(Evaluation evaluation, ModuleValues module, ProviderBlock block) {
        CompiledProvider provider = filled(evaluation.context().graph().providers(), block);
        if (provider.problems().stream().anyMatch(Diagnostic::isError)) {
            throw new DiagnosticException(provider.problems());
        }
        if (provider.declaration().isEmpty()) {
            return Map.of(InstanceKey.NONE, SchemaValues.empty(provider.schema()));
        }
        ProviderDeclaration declaration = provider.declaration().get();
        Repetition repetition =
                declaration.forEach().<Repetition>map(Repetition.ForEach::new).orElseGet(Repetition.Single::new);
        Map<InstanceKey, Value> configurations = new LinkedHashMap<>();
        evaluation
                .expansion(repetition, module, declaration.range())
                .instances()
                .forEach((key, names) -> configurations.put(
                        key,
                        provider.body()
                                .orElseThrow()
                                .evaluate(evaluation.scope(module).with(names))));
        configurations.values().forEach(configuration -> evaluation.memory().addCopies(Weights.of(configuration)));
        evaluation.memory().check();
        configurations.values().forEach(evaluation.context().hidden());
        return Collections.unmodifiableMap(configurations);
    }

    private static Conditions conditions(Evaluation evaluation, Vertex block, ModuleValues module) {
        return new Conditions(evaluation, block, module.address, InstanceKey.NONE);
    }

    private static Value declared(Value value, boolean sensitive, boolean ephemeral) {
        Value marked = sensitive ? value.marked(Mark.SENSITIVE) : value;
        return ephemeral ? marked.marked(Mark.EPHEMERAL) : marked;
    }
}
