package dev.loam.engine.change;

import dev.loam.engine.schema.Schema;
import dev.loam.engine.value.Equality;
import dev.loam.engine.value.StringValue;
import dev.loam.engine.value.Value;
import dev.loam.engine.value.ValueException;
import dev.loam.engine.value.ValuePath;
import java.nio.charset.StandardCharsets;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** The attributes whose change, says a provider, needs a new object. */
public final class ReplacePaths {
    private static final long CRC64_ISO = 0xD800000000000000L;

    private ReplacePaths() {}

    /**
     * Those that do change, may change, or are write-only, in the order in which tofu's plans list them. Throws a
     * {@link ValueException} for a path that neither value has.
     */
    public static List<ValuePath> filter(Schema schema, Value prior, Value planned, List<ValuePath> reported) {
        if (prior.isNull()) {
            return List.of();
        }
        return reported.stream()
                .distinct()
                .filter(path -> changes(path, prior, planned) || namesWriteOnly(schema, path))
                .sorted(Comparator.comparingLong(ReplacePaths::checksum))
                .toList();
    }

    private static boolean changes(ValuePath path, Value prior, Value planned) {
        Optional<Value> before = path.find(prior);
        Optional<Value> after = path.find(planned);
        if (before.isEmpty() && after.isEmpty()) {
            throw new ValueException(
                    path, "the provider asks for a replacement because of an attribute that does not exist");
        }
        return !Equality.certainlyEqual(before.orElse(Value.NULL), after.orElse(Value.NULL));
    }

    public static boolean namesWriteOnly(Schema schema, ValuePath path) {
        Schema current = schema;
        int position = 0;
        while (position < path.steps().size() && path.steps().get(position).key() instanceof StringValue(String name)) {
            Schema.Attribute attribute = current.attributes().get(name);
            if (attribute != null && attribute.is(Schema.Flag.WRITE_ONLY)) {
                return true;
            }
            Optional<Schema.Nested> nested = current.nested(name);
            if (nested.isEmpty()) {
                return false;
            }
            current = nested.get().schema();
            position += nested.get().isSingular() ? 1 : 2;
        }
        return false;
    }

    /** Over the attribute names, with "#" for each index. */
    private static long checksum(ValuePath path) {
        long sum = -1;
        for (ValuePath.Step step : path.steps()) {
            for (byte next :
                    (step instanceof ValuePath.Attribute(String name) ? name : "#").getBytes(StandardCharsets.UTF_8)) {
                sum ^= next & 0xFF;
                for (int bit = 0; bit < Byte.SIZE; bit++) {
                    sum = (sum >>> 1) ^ ((sum & 1) == 0 ? 0 : CRC64_ISO);
                }
            }
        }
        return ~sum;
    }
}
