package dev.loam.engine.plan;

import dev.loam.engine.address.InstanceKey;
import dev.loam.engine.address.ObjectAddress;
import dev.loam.engine.address.ProviderInstance;
import dev.loam.engine.address.Resource;
import dev.loam.engine.address.ResourceInstance;
import dev.loam.engine.analysis.CompiledResource;
import dev.loam.engine.config.Repetition;
import dev.loam.engine.eval.Complaints;
import dev.loam.engine.plan.Refresher.Refreshed;
import dev.loam.engine.plan.ResourceChange.Reason;
import dev.loam.engine.provider.Provider.Remote;
import dev.loam.engine.provider.ProviderSchema;
import dev.loam.engine.state.StoredObject;
import dev.loam.engine.value.Bytes;
import dev.loam.engine.value.Marks;
import dev.loam.engine.value.Value;
import java.util.List;
import java.util.Optional;

/** Plans the end of an object: one that no instance claims, a deposed one, or any object in a destroy. */
record OrphanPlanner(Draft draft, ObjectAddress address) {
    void plan(StoredObject stored) {
        Optional<Refreshed> claimed = Optional.ofNullable(draft.claimed.get(address.instance()))
                .filter(_ -> address.deposed().isEmpty());
        ProviderInstance provider =
                claimed.isPresent() ? stored.provider() : new FormerProviders(draft).find(address, stored.provider());
        Optional<CompiledResource> declared = Optional.ofNullable(
                draft.graph.resources().get(address.instance().block()));
        Complaints complaints = new Complaints(
                address, Optional.empty(), declared.map(CompiledResource::range), draft.evaluation.warnings());
        ProviderSchema schema = draft.evaluation.context().providers().schema(provider.source());
        String typeName = address.instance().resource().type();
        ProviderSchema.ResourceType type = schema.resourceType(Resource.Mode.MANAGED, typeName)
                .orElseThrow(() -> complaints
                        .error(
                                "Invalid resource type",
                                "The state holds this object, but %s no longer has the type \"%s\". Go back to a version that has it."
                                        .formatted(provider.source(), typeName))
                        .exception());

        Value meta = draft.evaluation.meta(address.instance(), provider);
        Optional<Refreshed> refreshed = claimed.or(() -> new Refresher(draft, address, provider, type, meta, complaints)
                .refresh(stored, ObjectValues.Standing.of(stored)));
        if (refreshed.isEmpty() || draft.options.mode() == PlanOptions.Mode.REFRESH_ONLY) {
            return;
        }
        Remote prior = refreshed.get().object();
        Value none = Value.nullOf(type.schema().type());
        boolean forgotten = declared.isEmpty()
                && draft.graph
                        .removal(address.instance().block())
                        .filter(removal -> !removal.destroy())
                        .isPresent();
        Bytes privateData = prior.privateData();
        if (!forgotten && address.deposed().isEmpty()) {
            declared.ifPresent(resource -> ManagedPlanner.checkMayDestroy(resource, address));
        }
        if (!forgotten && schema.plansDestroy()) {
            Remote planned = complaints
                    .accept(draft.evaluation
                            .providers()
                            .get(provider)
                            .plan(type, new Remote(Marks.strip(prior.value()), privateData), none, none, meta))
                    .object();
            if (!planned.value().isNull()) {
                throw complaints
                        .error(
                                "Provider produced invalid plan",
                                "%s planned to keep an object that is to be destroyed. This is a fault in the provider."
                                        .formatted(provider))
                        .exception();
            }
            privateData = planned.privateData();
        }
        boolean provisioned = !forgotten
                && address.deposed().isEmpty()
                && !stored.tainted()
                && !draft.graph.destroyProvisioners(address.instance().block()).isEmpty();
        draft.add(new ResourceChange(
                address,
                draft.moves.origin(address.instance()).filter(_ -> draft.options.mode() != PlanOptions.Mode.DESTROY),
                provider,
                type,
                forgotten ? Action.FORGET : Action.DELETE,
                reason(declared),
                draft.objectValues.hiddenAsStored(prior.value(), stored),
                none,
                List.of(),
                Optional.empty(),
                privateData,
                provisioned));
    }

    private Reason reason(Optional<CompiledResource> declared) {
        ResourceInstance instance = address.instance();
        if (draft.options.mode() == PlanOptions.Mode.DESTROY
                || address.deposed().isPresent()) {
            return Reason.NONE;
        }
        if (declared.isEmpty()) {
            return draft.moves.origin(instance).isPresent()
                    ? Reason.DELETE_BECAUSE_NO_MOVE_TARGET
                    : Reason.DELETE_BECAUSE_NO_RESOURCE_CONFIG;
        }
        if (!draft.evaluation.exists(instance.module())) {
            return Reason.DELETE_BECAUSE_NO_MODULE;
        }
        return switch (declared.get().declaration().repetition()) {
            case Repetition.Count _
            when instance.key() instanceof InstanceKey.Index -> Reason.DELETE_BECAUSE_COUNT_INDEX;
            case Repetition.ForEach _ when instance.key() instanceof InstanceKey.Name -> Reason.DELETE_BECAUSE_EACH_KEY;
            case Repetition.Enabled _
            when instance.key() instanceof InstanceKey.None -> Reason.DELETE_BECAUSE_ENABLED_FALSE;
            default -> Reason.DELETE_BECAUSE_WRONG_REPETITION;
        };
    }
}
