package dev.loam.engine.value;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

class ValuePropertiesTest {
    @Property(seed = "1", shrinking = ShrinkingMode.OFF)
    void msgpackRoundTrips(@ForAll long seed) {
        Samples samples = new Samples(seed);
        Type type = samples.type(3, true);
        Value value = samples.value(type, true);
        Value decoded = ValueMsgpack.decode(ValueMsgpack.encode(value, type), type);
        assertThat(decoded).isEqualTo(value).hasSameHashCodeAs(value);
        assertThat(decoded.type()).isEqualTo(value.type());
    }

    @Property(seed = "2", shrinking = ShrinkingMode.OFF)
    void jsonRoundTrips(@ForAll long seed) {
        Samples samples = new Samples(seed);
        Type type = samples.type(3, true);
        Value value = samples.value(type, false);
        assertThat(ValueJson.decode(ValueJson.encode(value, type), type)).isEqualTo(value);
        assertThat(ValueJson.decodeType(ValueJson.encodeType(type))).isEqualTo(type);
    }

    @Property(seed = "3", shrinking = ShrinkingMode.OFF)
    void damagedBytesGiveAValueOrAValueException(@ForAll long seed, @ForAll int place, @ForAll byte replacement) {
        Samples samples = new Samples(seed);
        Type type = samples.type(3, true);
        byte[] bytes = ValueMsgpack.encode(samples.value(type, true), type);
        bytes[Math.floorMod(place, bytes.length)] = replacement;
        attempt(() -> ValueMsgpack.decode(bytes, type))
                .ifPresent(value ->
                        assertThat(Conversion.conforms(value.type(), type)).isTrue());
    }

    @Property(seed = "4", tries = 5000, shrinking = ShrinkingMode.OFF)
    void aConversionConformsAndAnUnknownNeverContradictsIt(@ForAll long seed) {
        Samples samples = new Samples(seed);
        Value value = samples.value(samples.type(2, true), false);
        Type target = samples.type(2, true);
        attempt(() -> Conversion.convert(value, target)).ifPresent(converted -> {
            assertThat(Conversion.conforms(converted.type(), target)).isTrue();
            assertThat(Conversion.convert(converted, target)).isEqualTo(converted);
            assertThat(Conversion.convert(value.marked(Mark.SECRET), target)).isEqualTo(converted.marked(Mark.SECRET));
            assertThat(Equality.equal(Conversion.convert(Value.unknown(value.type()), target), converted))
                    .isNotEqualTo(BoolValue.FALSE);
        });
    }

    @Property(seed = "5", shrinking = ShrinkingMode.OFF)
    void marksComeBackByPath(@ForAll long seed) {
        Samples samples = new Samples(seed);
        Value plain = samples.value(samples.type(3, true), true);
        List<Set<Mark>> choices =
                List.of(Set.of(), Set.of(), Set.of(Mark.SENSITIVE), Set.of(Mark.SECRET, Mark.EPHEMERAL));
        Value marked = Values.transform(plain, (_, part) -> part.marked(samples.pick(choices)));
        assertThat(Marks.strip(marked)).isEqualTo(plain);
        assertThat(Marks.apply(plain, Marks.paths(marked))).isEqualTo(marked);
        assertThat(Marks.pathsWith(Marks.remove(marked, Mark.SECRET), Mark.EPHEMERAL))
                .isEqualTo(Marks.pathsWith(marked, Mark.SECRET));
    }

    @Property(seed = "6")
    void doublesAddAndDivideAsInHardware(@ForAll long leftBits, @ForAll long rightBits) {
        double left = leftBits / 1024.0 + 0.1;
        double right = rightBits / 3.0 + 0.7;
        assertThat(NumberValue.ofDouble(left).add(NumberValue.ofDouble(right)).toDouble())
                .isEqualTo(left + right);
        assertThat(NumberValue.ofDouble(left)
                        .divide(NumberValue.ofDouble(right))
                        .toDouble())
                .isEqualTo(left / right);
        assertThat(Double.parseDouble(NumberValue.ofDouble(left).toString())).isEqualTo(left);
    }

    private static Optional<Value> attempt(Supplier<Value> step) {
        try {
            return Optional.of(step.get());
        } catch (ValueException _) {
            return Optional.empty();
        }
    }
}
