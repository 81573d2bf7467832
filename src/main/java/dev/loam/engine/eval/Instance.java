package dev.loam.engine.eval;

import dev.loam.engine.address.InstanceKey;
import dev.loam.engine.address.ModulePath;
import dev.loam.engine.address.ProviderBlock;
import dev.loam.engine.address.ProviderInstance;
import dev.loam.engine.address.Resource;
import dev.loam.engine.address.ResourceInstance;
import dev.loam.engine.analysis.CompiledResource;
import dev.loam.engine.analysis.ProviderBinding;
import dev.loam.engine.analysis.Vertex;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.DiagnosticException;
import dev.loam.engine.hcl.Expression;
import dev.loam.engine.hcl.Scope;
import dev.loam.engine.provider.Provider;
import dev.loam.engine.schema.SchemaValues;
import dev.loam.engine.value.Mark;
import dev.loam.engine.value.Marks;
import dev.loam.engine.value.Type;
import dev.loam.engine.value.Value;
import dev.loam.engine.value.Weights;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One instance of a resource block during a walk: what its expressions see, and where its value goes. */
public final class Instance {
    private final Evaluation evaluation;
    private final ModuleValues module;
    private final CompiledResource resource;
    private final Cell cell;
    private final ResourceInstance address;
    private final Scope scope;

    /** The weight of its configuration, once that has been counted. */
    private volatile long counted;

    Instance(
            Evaluation evaluation,
            ModuleValues module,
            CompiledResource resource,
            Cell cell,
            InstanceKey key,
            Map<String, Value> names) {
        this.evaluation = evaluation;
        this.module = module;
        this.resource = resource;
        this.cell = cell;
        this.address = new ResourceInstance(module.address, resource.block().resource(), key);
        this.scope = evaluation.scope(module).with(names);
    }

    public ResourceInstance address() {
        return address;
    }

    public CompiledResource resource() {
        return resource;
    }

    public Scope scope() {
        return scope;
    }

    public Complaints complaints() {
        return new Complaints(
                address, Optional.of(resource.body()), Optional.of(resource.range()), evaluation.warnings());
    }

    public void publish(Value value) {
        cell.publish(address.key(), value);
        if (counted > 0) {
            // Not judged here: an object that has been made must still be provisioned.
            evaluation.memory().addCopies(Math.max(0, Weights.of(value) - counted));
        }
    }

    /** Its arguments, with their marks. Only an ephemeral resource or a write-only argument may be given an ephemeral value. */
    public Value configuration() {
        Value configuration = resource.body().evaluate(scope);
        counted = Weights.of(configuration);
        evaluation.memory().addCopies(counted);
        evaluation.memory().check();
        evaluation.context().hidden().accept(configuration);
        if (resource.mode() != Resource.Mode.EPHEMERAL
                && configuration.deepMarks().contains(Mark.EPHEMERAL)) {
            List<Diagnostic> errors =
                    Marks.pathsWith(SchemaValues.withoutWriteOnly(resource.schema(), configuration), Mark.EPHEMERAL)
                            .stream()
                            .map(path -> complaints()
                                    .place(
                                            Diagnostic.error(
                                                    "Ephemeral value used in non-ephemeral context",
                                                    "The argument %s is stored in the state, so it cannot take an ephemeral value. Only a write-only argument can."
                                                            .formatted(path)),
                                            path))
                            .toList();
            if (!errors.isEmpty()) {
                throw new DiagnosticException(errors);
            }
        }
        return configuration;
    }

    public Value meta() {
        return Evaluation.meta(resource, scope);
    }

    public void checkPreconditions() {
        if (resource.hasConditions()) {
            conditions().check(resource.lifecycle().preconditions(), scope, "Resource precondition failed");
        }
    }

    public void checkPostconditions(Value self) {
        if (resource.hasConditions()) {
            conditions()
                    .check(
                            resource.lifecycle().postconditions(),
                            scope.with(Map.of("self", self)),
                            "Resource postcondition failed");
        }
    }

    /** Lists the instance among the results of checks, even if the walk never tests its conditions. */
    void awaitConditions() {
        evaluation.checks().of(new Vertex.OfResource(resource.block()), module.address, address.key());
    }

    /** For the data source of a check block, when it could not be read. */
    public void failCheck() {
        evaluation
                .checks()
                .of(
                        new Vertex.OfCheck(
                                module.path, resource.declaration().check().orElseThrow()),
                        module.address,
                        InstanceKey.NONE)
                .note(CheckResult.Status.FAIL, Optional.empty());
    }

    private Conditions conditions() {
        return new Conditions(evaluation, new Vertex.OfResource(resource.block()), module.address, address.key());
    }

    public Provider provider() {
        return evaluation.providers().get(providerInstance());
    }

    public ProviderInstance providerInstance() {
        ProviderBlock block = resource.provider().block();
        return block.instance(
                resource.provider().key().map(key -> providerKey(block, key)).orElse(InstanceKey.NONE));
    }

    private InstanceKey providerKey(ProviderBlock block, ProviderBinding.Key binding) {
        Expression expression = binding.expression();
        String summary = "Invalid provider instance key";
        Value value =
                Required.value(expression, binding.call().map(this::callScope).orElse(scope), Type.STRING, summary);
        if (value.marks().contains(Mark.SENSITIVE) || value.marks().contains(Mark.EPHEMERAL)) {
            throw Diagnostic.error(
                            expression.range(),
                            summary,
                            "The key is stored in the state, so it cannot be sensitive or ephemeral.")
                    .exception();
        }
        InstanceKey key = InstanceKey.of(value)
                .orElseThrow(() -> new NotKnownYet(
                        Diagnostic.error(expression.range(), summary, "The key is not known until apply.")
                                .about(address)));
        if (!evaluation.providers().keys(block).contains(key)) {
            throw Diagnostic.error(
                            expression.range(),
                            "Provider instance not present",
                            "%s has no instance %s: its for_each lacks that key."
                                    .formatted(block, value.isHidden() ? "with this key" : key.suffix()))
                    .about(address)
                    .exception();
        }
        return key;
    }

    private Scope callScope(ModulePath call) {
        ModuleValues called = module;
        while (!called.path.equals(call)) {
            called = called.parent.orElseThrow();
        }
        return evaluation.callScope(called);
    }
}
