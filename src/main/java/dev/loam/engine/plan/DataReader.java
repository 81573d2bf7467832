package dev.loam.engine.plan;

import dev.loam.engine.address.BlockSet;
import dev.loam.engine.address.Resource;
import dev.loam.engine.eval.Instance;
import dev.loam.engine.provider.Provider;
import dev.loam.engine.provider.ProviderSchema;
import dev.loam.engine.state.StoredObject;
import dev.loam.engine.value.Bytes;
import dev.loam.engine.value.Marks;
import dev.loam.engine.value.Value;
import java.util.List;
import java.util.Map;

/** Reads a data source, in the plan or in the apply. */
public final class DataReader {
    private DataReader() {}

    /** @param configuration wholly known, with its marks */
    public static Value read(Instance instance, Value configuration, ObjectValues values) {
        ProviderSchema.ResourceType type = instance.resource().type();
        Provider provider = instance.provider();
        Value bare = Marks.strip(configuration);
        instance.complaints().accept(provider.validate(Resource.Mode.DATA, type, bare));
        Value result = instance.complaints().accept(provider.readData(type, bare, instance.meta()));
        if (result.isNull() || !result.isWhollyKnown()) {
            throw Differ.providerFault(
                    instance,
                    "Provider produced invalid object",
                    List.of(result.isNull() ? "it read a null" : "it read a value that is not wholly known"));
        }
        return values.marked(type.schema(), result, configuration);
    }

    public static StoredObject stored(Instance instance, Value value, ObjectValues values) {
        return values.stored(
                instance.providerInstance(),
                instance.resource().type(),
                new Provider.Remote(value, Bytes.EMPTY),
                new ObjectValues.Standing(false, BlockSet.EMPTY, false),
                Map.of());
    }
}
