package dev.loam.engine.plan;

import dev.loam.engine.address.ObjectAddress;
import dev.loam.engine.address.Resource;
import dev.loam.engine.address.ResourceBlock;
import dev.loam.engine.address.ResourceInstance;
import dev.loam.engine.analysis.CompiledResource;
import dev.loam.engine.change.Proposal;
import dev.loam.engine.eval.Guard;
import dev.loam.engine.eval.Instance;
import dev.loam.engine.graph.Tasks;
import dev.loam.engine.value.Bytes;
import dev.loam.engine.value.Marks;
import dev.loam.engine.value.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Plans the configured instances of one resource block. */
final class ResourcePlanner {
    /** Why a read whose arguments are known is left to the apply. A check's data source gets a second try there. */
    private enum Wait {
        NOT,
        FOR_DEPENDENCY,
        AFTER_FAILURE
    }

    private final Draft draft;
    private final CompiledResource resource;

    ResourcePlanner(Draft draft, CompiledResource resource) {
        this.draft = draft;
        this.resource = resource;
    }

    boolean plan(Guard guard) {
        List<Instance> instances = new ArrayList<>();
        Map<ResourceInstance, String> imports = new HashMap<>();
        // Whatever can put the block off comes before any of its instances is planned.
        boolean ready = guard.attempt(resource.block()::toString, () -> {
            draft.evaluation.expand(resource).stream()
                    .filter(instance -> draft.selection.includes(instance.address()))
                    .forEach(instances::add);
            instances.forEach(Instance::providerInstance);
            if (draft.options.mode() == PlanOptions.Mode.NORMAL) {
                imports.putAll(Imports.resolve(resource, draft.evaluation));
            }
        });
        if (!ready) {
            return false;
        }
        Consumer<Instance> step;
        if (resource.mode() == Resource.Mode.MANAGED) {
            draft.noteOrphans(resource.block());
            step = instance ->
                    new ManagedPlanner(draft, instance).plan(Optional.ofNullable(imports.get(instance.address())));
        } else {
            List<ResourceBlock> awaited = draft.graph.dependencies().awaitedBy(resource, draft::undeclaredIn);
            step = resource.mode() == Resource.Mode.DATA
                    ? instance ->
                            data(instance, draft.hasPendingChange(awaited, instance) ? Wait.FOR_DEPENDENCY : Wait.NOT)
                    : instance -> draft.evaluation.openEphemeral(instance, draft.hasPendingChange(awaited, instance));
        }
        return Tasks.forEach(
                instances,
                draft.evaluation.context().parallelism(),
                instance -> guard.attempt(instance.address()::toString, () -> step.accept(instance)));
    }

    private void data(Instance instance, Wait mustWait) {
        if (resource.declaration().check().isEmpty()) {
            read(instance, mustWait);
        } else if (!Guard.leniently(draft.evaluation.warnings(), () -> read(instance, mustWait))) {
            instance.failCheck();
            if (!Guard.leniently(draft.evaluation.warnings(), () -> read(instance, Wait.AFTER_FAILURE))) {
                settle(instance, Value.unknown(resource.schema().type()));
            }
        }
    }

    private void read(Instance instance, Wait mustWait) {
        boolean normal = draft.options.mode() == PlanOptions.Mode.NORMAL;
        ObjectAddress address = ObjectAddress.current(instance.address());
        ManagedPlanner.check(draft, instance::checkPreconditions);
        Value configuration = instance.configuration();
        Value value;
        if (mustWait != Wait.NOT || !configuration.isWhollyKnown()) {
            Value bare = Marks.strip(configuration);
            instance.complaints()
                    .accept(draft.evaluation.limited(
                            () -> instance.provider().validate(Resource.Mode.DATA, resource.type(), bare)));
            value = draft.objectValues.marked(
                    resource.schema(), Proposal.ofDeferredRead(resource.schema(), bare), configuration);
            if (normal) {
                draft.objects.remove(address);
                readInApply(
                        instance,
                        value,
                        !configuration.isWhollyKnown()
                                ? ResourceChange.Reason.READ_BECAUSE_CONFIG_UNKNOWN
                                : mustWait == Wait.FOR_DEPENDENCY
                                        ? ResourceChange.Reason.READ_BECAUSE_DEPENDENCY_PENDING
                                        : ResourceChange.Reason.READ_BECAUSE_CHECK_NESTED);
            }
        } else {
            value = draft.evaluation.limited(() -> DataReader.read(instance, configuration, draft.objectValues));
            draft.objects.put(address, DataReader.stored(instance, value, draft.objectValues));
            if (normal && resource.declaration().check().isPresent()) {
                readInApply(instance, value, ResourceChange.Reason.READ_BECAUSE_CHECK_NESTED);
            }
        }
        settle(instance, value);
        ManagedPlanner.check(draft, () -> instance.checkPostconditions(value));
    }

    private void readInApply(Instance instance, Value after, ResourceChange.Reason reason) {
        draft.add(new ResourceChange(
                ObjectAddress.current(instance.address()),
                Optional.empty(),
                instance.providerInstance(),
                resource.type(),
                Action.READ,
                reason,
                Value.nullOf(resource.schema().type()),
                after,
                List.of(),
                Optional.empty(),
                Bytes.EMPTY,
                false));
    }

    private void settle(Instance instance, Value value) {
        draft.settled.put(instance.address(), value);
        instance.publish(value);
    }
}
