package dev.loam.engine.eval;

import static dev.loam.engine.eval.ModuleValues.filled;

import dev.loam.engine.address.ModuleInstance;
import dev.loam.engine.address.Resource;
import dev.loam.engine.analysis.ProviderFunction;
import dev.loam.engine.analysis.Reference;
import dev.loam.engine.config.ModuleCall;
import dev.loam.engine.config.ModuleDefinition;
import dev.loam.engine.config.Repetition;
import dev.loam.engine.diagnostic.Cancellation;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.DiagnosticException;
import dev.loam.engine.hcl.Expression;
import dev.loam.engine.hcl.Expression.Traversal;
import dev.loam.engine.hcl.HclFunction;
import dev.loam.engine.hcl.Scope;
import dev.loam.engine.value.Mark;
import dev.loam.engine.value.Memory;
import dev.loam.engine.value.Type;
import dev.loam.engine.value.Value;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** The names of one module instance. While validating, all that comes from outside the module's own text is unknown. */
final class ModuleScope implements Scope {
    private final Evaluation evaluation;
    private final ModuleValues module;

    ModuleScope(Evaluation evaluation, ModuleValues module) {
        this.evaluation = evaluation;
        this.module = module;
    }

    @Override
    public Resolved resolve(Traversal traversal) {
        return switch (Reference.of(traversal)) {
            case Reference.ToVariable(String name) -> new Resolved(filled(module.variables, name), 1);
            case Reference.ToLocal(String name) -> new Resolved(filled(module.locals, name), 1);
            case Reference.ToResource(Resource resource, int steps) -> resource(resource, steps, traversal);
            case Reference.ToModule(String name) -> call(name, traversal);
            case Reference.ToContext context -> new Resolved(context(context, traversal), 1);
            case Reference.ToSelf _ -> throw unavailable(traversal);
        };
    }

    @Override
    public HclFunction function(Expression.Call call) {
        return ProviderFunction.isNamedBy(call)
                ? evaluation.providerFunctions().find(call, module.path)
                : evaluation.functions().find(call, this);
    }

    @Override
    public Cancellation cancellation() {
        return evaluation.context().cancellation();
    }

    @Override
    public Memory memory() {
        return evaluation.memory();
    }

    private Resolved resource(Resource resource, int steps, Traversal traversal) {
        if (evaluation.phase() == Phase.VALIDATE) {
            return new Resolved(
                    resource.mode() == Resource.Mode.EPHEMERAL ? Value.UNKNOWN.marked(Mark.EPHEMERAL) : Value.UNKNOWN,
                    steps);
        }
        Cell cell = filled(module.resources, resource);
        return Reference.keyAt(traversal, steps, cell.expansion().repetition())
                .filter(cell.expansion().instances()::containsKey)
                .map(key ->
                        new Resolved(cell.instance(key).marked(cell.expansion().marks()), steps + 1))
                .orElseGet(() -> new Resolved(cell.whole(), steps));
    }

    private Resolved call(String name, Traversal traversal) {
        ModuleCall call = filled(module.definition.calls(), name);
        ModuleDefinition called = evaluation.context().graph().tree().module(module.path.child(name));
        if (evaluation.phase() == Phase.VALIDATE) {
            Type outputs = Type.object(
                    called.outputs().keySet().stream().collect(Collectors.toMap(output -> output, _ -> Type.DYNAMIC)));
            Type whole = switch (call.repetition()) {
                case Repetition.Count _ -> Type.list(outputs);
                case Repetition.ForEach _ -> Type.map(outputs);
                case Repetition.Single _, Repetition.Enabled _ -> outputs;
            };
            return new Resolved(Value.unknown(whole), 1);
        }
        Cell cell = filled(module.calls, name);
        if (called.outputs().isEmpty() && !(call.repetition() instanceof Repetition.Single)) {
            // tofu knows a module's instances by their outputs, so to a reference these do not exist.
            return new Resolved(new Expansion(call.repetition(), Map.of(), Set.of()).assemble(cell::instance), 1);
        }
        Optional<Reference.SingleOutput> single = Reference.singleOutput(traversal, call, called);
        if (single.isEmpty()) {
            return new Resolved(cell.whole(), 1);
        }
        ModuleValues child =
                module.children.get(new ModuleInstance.Step(name, single.get().key()));
        // Without that instance, the evaluator needs only the keys to say what is wrong.
        return child == null
                ? new Resolved(cell.expansion().assemble(_ -> Value.UNKNOWN), 1)
                : new Resolved(
                        filled(child.outputs, single.get().name())
                                .marked(cell.expansion().marks()),
                        single.get().steps());
    }

    private Value context(Reference.ToContext reference, Traversal traversal) {
        RunContext run = evaluation.context();
        return switch (reference.object() + "." + reference.attribute()) {
            case "path.module" -> Value.of(module.definition.directory());
            case "path.root" -> Value.of(run.graph().tree().root().directory());
            case "path.cwd" -> Value.of(run.folder().workingDirectory().toString());
            case "terraform.workspace", "tofu.workspace" -> Value.of(run.workspace());
            case "terraform.applying", "tofu.applying" ->
                Value.of(evaluation.phase() == Phase.APPLY).marked(Mark.EPHEMERAL);
            default -> throw unavailable(traversal);
        };
    }

    private static DiagnosticException unavailable(Traversal traversal) {
        return Diagnostic.error(
                        traversal.range(),
                        "Invalid reference",
                        "This object has no \"%s\".".formatted(traversal.root()))
                .exception();
    }
}
