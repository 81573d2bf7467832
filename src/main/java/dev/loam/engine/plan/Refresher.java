package dev.loam.engine.plan;

import dev.loam.engine.address.ObjectAddress;
import dev.loam.engine.address.ProviderInstance;
import dev.loam.engine.change.LegacyBlocks;
import dev.loam.engine.eval.Complaints;
import dev.loam.engine.eval.Instance;
import dev.loam.engine.plan.ObjectValues.Standing;
import dev.loam.engine.provider.Provider;
import dev.loam.engine.provider.Provider.Remote;
import dev.loam.engine.provider.ProviderSchema;
import dev.loam.engine.state.StoredObject;
import dev.loam.engine.value.Bytes;
import dev.loam.engine.value.Equality;
import dev.loam.engine.value.Value;
import dev.loam.engine.value.Values;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Brings one object up to date through one provider, and notes the result in the draft. */
record Refresher(
        Draft draft,
        ObjectAddress address,
        ProviderInstance through,
        ProviderSchema.ResourceType type,
        Value meta,
        Complaints complaints) {
    /** @param object its value has marks */
    record Refreshed(Remote object, StoredObject stored, ProviderSchema.ResourceType type) {}

    static Refresher of(Draft draft, Instance instance) {
        return new Refresher(
                draft,
                ObjectAddress.current(instance.address()),
                instance.providerInstance(),
                instance.resource().type(),
                instance.meta(),
                instance.complaints());
    }

    /** Empty if the object is gone. */
    Optional<Refreshed> refresh(StoredObject stored, Standing standing) {
        Remote upgraded = upgrade(stored);
        Remote read = upgraded.value().isNull() ? upgraded : read(upgraded);
        Value value = draft.objectValues.restored(type.schema(), read.value(), stored);
        boolean unchanged = Equality.certainlyEqual(upgraded.value(), read.value());
        if (!unchanged
                || (draft.options.mode() == PlanOptions.Mode.REFRESH_ONLY
                        && draft.moves.origin(address.instance()).isPresent())) {
            Value before = draft.objectValues.restored(type.schema(), upgraded.value(), stored);
            draft.drift.put(
                    address,
                    new ResourceChange(
                            address,
                            draft.moves.origin(address.instance()),
                            through,
                            type,
                            unchanged ? Action.NO_OP : value.isNull() ? Action.DELETE : Action.UPDATE,
                            ResourceChange.Reason.NONE,
                            draft.objectValues.hiddenAsStored(before, stored),
                            draft.objectValues.hiddenAsStored(value, stored),
                            List.of(),
                            Optional.empty(),
                            Bytes.EMPTY,
                            false));
        }
        if (value.isNull()) {
            draft.objects.remove(address);
            return Optional.empty();
        }
        Remote object = new Remote(value, read.privateData());
        StoredObject fresh = draft.objectValues.stored(through, type, object, standing, stored.otherFields());
        return Optional.of(keep(object, fresh.equals(stored) ? stored : fresh));
    }

    /** @param configuration the object takes its marks, so that they do not make a change by themselves */
    Refreshed adopt(String id, Value configuration, Standing standing) {
        List<Provider.Imported> imported = complaints.accept(provider().importById(type, id));
        if (imported.size() != 1) {
            throw complaints
                    .error(
                            imported.isEmpty()
                                    ? "Import returned no resources"
                                    : "Multiple import states not supported",
                            "An import block needs an id that stands for exactly one object, and the provider found %d."
                                    .formatted(imported.size()))
                    .exception();
        }
        Remote found = imported.getFirst().object();
        Remote read = found.value().isNull() ? found : read(found);
        if (read.value().isNull()) {
            throw complaints
                    .error(
                            "Cannot import non-existent remote object",
                            "The provider finds no object with this id. Check the id, and the region or endpoint that the provider is configured for.")
                    .exception();
        }
        Remote object =
                new Remote(draft.objectValues.marked(type.schema(), read.value(), configuration), read.privateData());
        return keep(object, draft.objectValues.stored(through, type, object, standing, Map.of()));
    }

    private Refreshed keep(Remote object, StoredObject stored) {
        draft.objects.put(address, stored);
        return new Refreshed(object, stored, type);
    }

    private Remote upgrade(StoredObject stored) {
        Provider.Stored raw = new Provider.Stored(stored.schemaVersion(), stored.attributes(), stored.flatAttributes());
        Optional<String> otherType = draft.moves
                .origin(address.instance())
                .map(origin -> origin.resource().type())
                .filter(name -> !name.equals(type.name()));
        if (otherType.isPresent()) {
            return complaints.accept(
                    provider().move(stored.provider().source(), otherType.get(), raw, stored.privateData(), type));
        }
        return new Remote(complaints.accept(provider().upgrade(type, raw)), stored.privateData());
    }

    private Remote read(Remote current) {
        Remote read = complaints.accept(provider().read(type, current, meta));
        return read.value().isNull()
                ? read
                : new Remote(
                        Values.unknownAsNull(LegacyBlocks.normalize(type.schema(), read.value())), read.privateData());
    }

    private Provider provider() {
        return draft.evaluation.providers().get(through);
    }
}
