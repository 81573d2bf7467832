package dev.loam.engine.address;

import dev.loam.engine.value.NumberValue;
import dev.loam.engine.value.StringValue;
import dev.loam.engine.value.Text;
import dev.loam.engine.value.Value;
import java.util.Optional;

public sealed interface InstanceKey extends Comparable<InstanceKey> {
    @SuppressWarnings("ClassInitializationDeadlock") // No other None is made.
    InstanceKey NONE = new None();

    record None() implements InstanceKey {}

    record Index(int value) implements InstanceKey {}

    record Name(String value) implements InstanceKey {}

    /** Empty unless the value is a known string or a whole number that is not negative. Marks are dropped. */
    static Optional<InstanceKey> of(Value value) {
        return switch (value.unmarked()) {
            case StringValue(String text) -> Optional.of(new Name(text));
            case NumberValue number ->
                number.asLong().stream()
                        .filter(index -> index >= 0 && index <= Integer.MAX_VALUE)
                        .<InstanceKey>mapToObj(index -> new Index((int) index))
                        .findAny();
            default -> Optional.empty();
        };
    }

    default String suffix() {
        return switch (this) {
            case None _ -> "";
            case Index(int value) -> "[" + value + "]";
            case Name(String value) -> "[" + Text.quote(value) + "]";
        };
    }

    /** No key, then numbers, then strings. */
    @Override
    default int compareTo(InstanceKey other) {
        return switch (this) {
            case None _ -> other instanceof None ? 0 : -1;
            case Index(int value) ->
                other instanceof Index(int second) ? Integer.compare(value, second) : other instanceof None ? 1 : -1;
            case Name(String value) -> other instanceof Name(String second) ? Text.ORDER.compare(value, second) : 1;
        };
    }
}
