package dev.loam.engine.eval;

import static dev.loam.engine.eval.ModuleValues.filled;

import dev.loam.engine.address.InstanceKey;
import dev.loam.engine.address.ModuleInstance;
import dev.loam.engine.address.ModulePath;
import dev.loam.engine.address.ObjectAddress;
import dev.loam.engine.address.ProviderBlock;
import dev.loam.engine.address.ProviderInstance;
import dev.loam.engine.address.Resource;
import dev.loam.engine.address.ResourceInstance;
import dev.loam.engine.analysis.CompiledResource;
import dev.loam.engine.analysis.Vertex;
import dev.loam.engine.change.Proposal;
import dev.loam.engine.config.ModuleCall;
import dev.loam.engine.config.ModuleTree;
import dev.loam.engine.config.Repetition;
import dev.loam.engine.diagnostic.Diagnostics;
import dev.loam.engine.diagnostic.SourceRange;
import dev.loam.engine.function.Functions;
import dev.loam.engine.hcl.Evaluator;
import dev.loam.engine.hcl.Scope;
import dev.loam.engine.schema.SchemaValues;
import dev.loam.engine.state.State;
import dev.loam.engine.state.StoredObject;
import dev.loam.engine.value.Mark;
import dev.loam.engine.value.Marks;
import dev.loam.engine.value.Memory;
import dev.loam.engine.value.Value;
import dev.loam.engine.value.ValueException;
import dev.loam.engine.value.ValueJson;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * The values of one walk over the block graph. Validate, plan and apply evaluate alike; they differ only in what they
 * publish for the instances that {@link #expand} gives them.
 */
public final class Evaluation implements AutoCloseable {
    private static final Duration APPLY_PATIENCE = Duration.ofSeconds(10);

    /** What the engine keeps for a block in one module instance, and for one instance, besides their values. */
    private static final long CELL_BYTES = 64;

    private static final long INSTANCE_BYTES = 1024;

    /**
     * @param variables the root module's
     * @param stored gives the value of an instance that the walk passes over
     */
    public record Inputs(Phase phase, Map<String, Value> variables, Optional<Instant> planTime, State stored) {}

    private final RunContext context;
    private final Inputs inputs;
    private final Diagnostics warnings;
    private final Functions functions;
    private final ProviderPool providers;
    private final EphemeralResources ephemerals = new EphemeralResources();
    private final Memory memory = new Memory();
    private final Checks checks;
    private final Semaphore permits;
    private final ModuleValues root;
    private final Map<ModulePath, List<ModuleValues>> modules = new ConcurrentHashMap<>();
    private final AtomicInteger instanceCount = new AtomicInteger();

    public Evaluation(RunContext context, Inputs inputs, Diagnostics warnings) {
        this.context = context;
        this.inputs = inputs;
        this.warnings = warnings;
        this.checks = new Checks(context.graph());
        boolean applying = inputs.phase() == Phase.APPLY;
        this.functions = new Functions(new Functions.Context(
                context.folder(), applying, inputs.planTime(), context.home(), context.cancellation()));
        this.providers = new ProviderPool(context, warnings, applying ? APPLY_PATIENCE : Duration.ZERO);
        this.permits = new Semaphore(context.parallelism(), true);
        this.root = new ModuleValues(ModuleInstance.ROOT, context.graph().tree().root(), Optional.empty(), Map.of());
        modules.put(ModulePath.ROOT, List.of(root));
    }

    /** Evaluates a block other than a resource in every instance of its module. A provider is declared, and not started. */
    public boolean visit(Vertex vertex, Guard guard) {
        checks.reach(vertex);
        return switch (vertex) {
            case Vertex.OfVariable(ModulePath path, String name) ->
                inEach(path, guard, module -> ModuleBlocks.variable(this, module, name));
            case Vertex.OfLocal(ModulePath path, String name) ->
                inEach(
                        path,
                        guard,
                        module -> module.locals.put(
                                name,
                                Evaluator.evaluate(
                                        filled(module.definition.locals(), name).expression(), scope(module))));
            case Vertex.OfOutput(ModulePath path, String name) ->
                inEach(path, guard, module -> ModuleBlocks.output(this, module, name));
            case Vertex.OfCheck(ModulePath path, String name) ->
                inEach(path, guard, module -> ModuleBlocks.check(this, module, name));
            case Vertex.ModuleEntry(ModulePath path) -> enter(path, guard);
            case Vertex.ModuleExit _ -> true;
            case Vertex.OfProvider(ProviderBlock block) -> {
                providers.declare(
                        block,
                        () -> ModuleBlocks.provider(
                                this, filled(modules, block.module()).getFirst(), block));
                yield true;
            }
            case Vertex.OfResource _ -> throw new IllegalArgumentException("Each phase has its own way with resources");
        };
    }

    /** The block's instances in every instance of its module. */
    public List<Instance> expand(CompiledResource resource) {
        List<Instance> instances = new ArrayList<>();
        for (ModuleValues module : filled(modules, resource.block().module())) {
            Resource name = resource.block().resource();
            Cell cell = new Cell(
                    expansion(resource.declaration().repetition(), module, resource.range()),
                    key -> passedOver(resource, new ResourceInstance(module.address, name, key)));
            module.resources.put(name, cell);
            cell.expansion()
                    .instances()
                    .forEach((key, names) -> instances.add(new Instance(this, module, resource, cell, key, names)));
        }
        checks.reach(new Vertex.OfResource(resource.block()));
        if (resource.hasConditions()) {
            instances.forEach(Instance::awaitConditions);
        }
        return instances;
    }

    /** Runs work that calls a provider, within the run's parallelism. It must not wait for another vertex. */
    public <T> T limited(Supplier<T> work) {
        permits.acquireUninterruptibly();
        try {
            context.cancellation().check();
            return work.get();
        } finally {
            permits.release();
        }
    }

    /** Opens an ephemeral resource until the end of the walk, or leaves it unknown if it has to wait. */
    public void openEphemeral(Instance instance, boolean mustWait) {
        instance.checkPreconditions();
        Value configuration = instance.configuration();
        Value value = mustWait || !configuration.isWhollyKnown()
                ? Proposal.ofDeferredRead(instance.resource().schema(), Marks.strip(configuration))
                : limited(() -> ephemerals.open(instance, Marks.strip(configuration)));
        Value marked = SchemaValues.markSensitive(
                        instance.resource().schema(), Marks.apply(value, Marks.paths(configuration)))
                .marked(Mark.EPHEMERAL);
        instance.checkPostconditions(marked);
        instance.publish(marked);
    }

    public Scope rootScope() {
        return scope(root);
    }

    /** For an object whose module instance may be gone: it has paths and functions, and no values. */
    public Scope detachedScope(ModuleInstance address, ModulePath declaredIn) {
        return scope(new ModuleValues(address, context.graph().tree().module(declaredIn), Optional.empty(), Map.of()));
    }

    /** The {@code provider_meta} for an object that is to be deleted: null once its block is gone, or names another provider. */
    public Value meta(ResourceInstance address, ProviderInstance provider) {
        return Optional.ofNullable(context.graph().resources().get(address.block()))
                .filter(resource -> resource.provider().block().source().equals(provider.source()))
                .map(resource -> meta(resource, rootScope()))
                .orElse(Value.NULL);
    }

    /** It is constant, so any scope will do. */
    static Value meta(CompiledResource resource, Scope scope) {
        return resource.meta().map(meta -> meta.evaluate(scope)).orElse(Value.NULL);
    }

    /** The root outputs that have been evaluated. */
    public Map<String, Value> outputs() {
        return Map.copyOf(root.outputs);
    }

    public List<ModuleInstance> instancesOf(ModulePath path) {
        return modules.getOrDefault(path, List.of()).stream()
                .map(module -> module.address)
                .toList();
    }

    public boolean exists(ModuleInstance address) {
        return find(address).isPresent();
    }

    public boolean exists(ResourceInstance address) {
        return find(address.module())
                .map(module -> module.resources.get(address.resource()))
                .filter(cell -> cell.expansion().instances().containsKey(address.key()))
                .isPresent();
    }

    public RunContext context() {
        return context;
    }

    public ProviderPool providers() {
        return providers;
    }

    public Checks checks() {
        return checks;
    }

    public Diagnostics warnings() {
        return warnings;
    }

    @Override
    public void close() {
        try (memory;
                providers) {
            ephemerals.closeAll();
        }
    }

    Memory memory() {
        return memory;
    }

    Phase phase() {
        return inputs.phase();
    }

    Value rootVariable(String name) {
        return filled(inputs.variables(), name);
    }

    Functions functions() {
        return functions;
    }

    ProviderFunctions providerFunctions() {
        return new ProviderFunctions(context, phase(), providers);
    }

    Scope scope(ModuleValues module) {
        return new ModuleScope(this, module);
    }

    /** What the arguments of a module's call see. */
    Scope callScope(ModuleValues called) {
        return scope(called.parent.orElseThrow()).with(called.callNames);
    }

    Expansion expansion(Repetition repetition, ModuleValues module, SourceRange block) {
        context.cancellation().check();
        Expansion expansion = phase() == Phase.VALIDATE
                ? Expansion.placeholder(repetition, scope(module))
                : Expansion.of(repetition, scope(module));
        if (instanceCount.addAndGet(expansion.instances().size()) > Expansion.MAX_INSTANCES) {
            throw Expansion.tooMany(block);
        }
        memory.add(CELL_BYTES + INSTANCE_BYTES * expansion.instances().size());
        memory.check();
        if (expansion.marks().contains(Mark.SECRET)) {
            expansion.instances().keySet().forEach(key -> context.secretKeys().add(((InstanceKey.Name) key).value()));
        }
        return expansion;
    }

    private boolean enter(ModulePath path, Guard guard) {
        ModuleTree tree = context.graph().tree();
        ModuleCall call = tree.call(path);
        List<ModuleValues> entered = new ArrayList<>();
        boolean succeeded = inEach(path.parent(), guard, parent -> {
            Expansion expansion = expansion(call.repetition(), parent, call.range());
            expansion.instances().forEach((key, names) -> {
                ModuleValues child = new ModuleValues(
                        parent.address.child(call.name(), key), tree.module(path), Optional.of(parent), names);
                parent.children.put(new ModuleInstance.Step(call.name(), key), child);
                entered.add(child);
            });
            parent.calls.put(
                    call.name(),
                    new Cell(
                            expansion,
                            key -> Value.object(
                                    filled(parent.children, new ModuleInstance.Step(call.name(), key)).outputs)));
        });
        modules.put(path, entered);
        return succeeded;
    }

    private boolean inEach(ModulePath path, Guard guard, Consumer<ModuleValues> step) {
        boolean succeeded = true;
        for (ModuleValues module : filled(modules, path)) {
            succeeded &= guard.attempt(module.address::toString, () -> {
                context.cancellation().check();
                memory.add(CELL_BYTES);
                step.accept(module);
            });
        }
        return succeeded;
    }

    private Optional<ModuleValues> find(ModuleInstance address) {
        Optional<ModuleValues> module = Optional.of(root);
        for (ModuleInstance.Step step : address.steps()) {
            module = module.map(parent -> parent.children.get(step));
        }
        return module;
    }

    private Value passedOver(CompiledResource resource, ResourceInstance address) {
        StoredObject stored = inputs.stored().objects().get(ObjectAddress.current(address));
        try {
            if (stored != null) {
                return SchemaValues.markSensitive(
                        resource.schema(),
                        Marks.apply(
                                ValueJson.decode(
                                        stored.attributes(), resource.schema().type()),
                                stored.sensitivePaths(),
                                Mark.SENSITIVE));
            }
        } catch (ValueException _) {
            // Stored under an older schema, and only the provider could upgrade it.
        }
        return Value.unknown(resource.schema().type());
    }
}
