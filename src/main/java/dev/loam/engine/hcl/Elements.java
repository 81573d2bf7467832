package dev.loam.engine.hcl;

import dev.loam.engine.diagnostic.Cancellation;
import dev.loam.engine.value.Mapping;
import dev.loam.engine.value.Sequence;
import dev.loam.engine.value.SetValue;
import dev.loam.engine.value.Type;
import dev.loam.engine.value.Value;
import java.util.Map;
import java.util.function.BiConsumer;

/** The keys and values that a {@code for} or a dynamic block goes over. */
public final class Elements {
    private Elements() {}

    /** Whether a value of this type, known or not, has elements to go over. */
    public static boolean exist(Value value) {
        Value plain = value.unmarked();
        return plain instanceof Sequence || plain instanceof Mapping || !(plain.type() instanceof Type.Primitive);
    }

    /** The key of a set's element is the element. They do not take the marks of the collection. */
    public static void forEach(Value collection, Cancellation cancellation, BiConsumer<Value, Value> action) {
        Value plain = collection.unmarked();
        if (plain instanceof Mapping mapping) {
            for (Map.Entry<String, Value> entry : mapping.entries().entrySet()) {
                cancellation.check();
                action.accept(Value.of(entry.getKey()), entry.getValue());
            }
        } else if (plain instanceof Sequence sequence) {
            long position = 0;
            for (Value element : sequence.elements()) {
                cancellation.check();
                action.accept(plain instanceof SetValue ? element : Value.of(position++), element);
            }
        }
    }
}
