package dev.loam.engine.value;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class ValuePropertiesTest {
    @Test
    void msgpackRoundTrips() {
        forSeeds(1000, samples -> {
            Type type = samples.type(3, true);
            Value value = samples.value(type, true);
            Value decoded = ValueMsgpack.decode(ValueMsgpack.encode(value, type), type);
            assertThat(decoded).isEqualTo(value).hasSameHashCodeAs(value);
            assertThat(decoded.type()).isEqualTo(value.type());
        });
    }

    @Test
    void jsonRoundTrips() {
        forSeeds(1000, samples -> {
            Type type = samples.type(3, true);
            Value value = samples.value(type, false);
            assertThat(ValueJson.decode(ValueJson.encode(value, type), type)).isEqualTo(value);
            assertThat(ValueJson.decodeType(ValueJson.encodeType(type))).isEqualTo(type);
        });
    }

    @Test
    void damagedBytesGiveAValueOrAValueException() {
        Random damage = new Random(3);
        forSeeds(1000, samples -> {
            Type type = samples.type(3, true);
            byte[] bytes = ValueMsgpack.encode(samples.value(type, true), type);
            bytes[damage.nextInt(bytes.length)] = (byte) damage.nextInt();
            attempt(() -> ValueMsgpack.decode(bytes, type))
                    .ifPresent(value ->
                            assertThat(Conversion.conforms(value.type(), type)).isTrue());
        });
    }

    @Test
    void aConversionConformsAndAnUnknownNeverContradictsIt() {
        forSeeds(5000, samples -> {
            Value value = samples.value(samples.type(2, true), false);
            Type target = samples.type(2, true);
            attempt(() -> Conversion.convert(value, target)).ifPresent(converted -> {
                assertThat(Conversion.conforms(converted.type(), target)).isTrue();
                assertThat(Conversion.convert(converted, target)).isEqualTo(converted);
                assertThat(Conversion.convert(value.marked(Mark.SECRET), target))
                        .isEqualTo(converted.marked(Mark.SECRET));
                assertThat(Equality.equal(Conversion.convert(Value.unknown(value.type()), target), converted))
                        .isNotEqualTo(BoolValue.FALSE);
            });
        });
    }

    @Test
    void marksComeBackByPath() {
        forSeeds(1000, samples -> {
            Value plain = samples.value(samples.type(3, true), true);
            List<Set<Mark>> choices =
                    List.of(Set.of(), Set.of(), Set.of(Mark.SENSITIVE), Set.of(Mark.SECRET, Mark.EPHEMERAL));
            Value marked = Values.transform(plain, (_, part) -> part.marked(samples.pick(choices)));
            assertThat(Marks.strip(marked)).isEqualTo(plain);
            assertThat(Marks.apply(plain, Marks.paths(marked))).isEqualTo(marked);
            assertThat(Marks.pathsWith(Marks.remove(marked, Mark.SECRET), Mark.EPHEMERAL))
                    .isEqualTo(Marks.pathsWith(marked, Mark.SECRET));
        });
    }

    @Test
    void doublesAddAndDivideAsInHardware() {
        long[] bits = LongStream.concat(
                        LongStream.of(0, 1, -1, Long.MIN_VALUE, Long.MAX_VALUE),
                        LongStream.range(0, 60).map(seed -> new Random(seed).nextLong() >> seed))
                .toArray();
        for (long leftBits : bits) {
            for (long rightBits : bits) {
                double left = leftBits / 1024.0 + 0.1;
                double right = rightBits / 3.0 + 0.7;
                assertThat(NumberValue.ofDouble(left)
                                .add(NumberValue.ofDouble(right))
                                .toDouble())
                        .isEqualTo(left + right);
                assertThat(NumberValue.ofDouble(left)
                                .divide(NumberValue.ofDouble(right))
                                .toDouble())
                        .isEqualTo(left / right);
                assertThat(Double.parseDouble(NumberValue.ofDouble(left).toString()))
                        .isEqualTo(left);
            }
        }
    }

    private static void forSeeds(int count, Consumer<Samples> property) {
        new Random(1)
                .longs(count)
                .forEach(seed -> assertThatCode(() -> property.accept(new Samples(seed)))
                        .as("seed %d", seed)
                        .doesNotThrowAnyException());
    }

    private static Optional<Value> attempt(Supplier<Value> step) {
        try {
            return Optional.of(step.get());
        } catch (ValueException _) {
            return Optional.empty();
        }
    }
}
