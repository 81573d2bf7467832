package dev.loam.engine.value;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ValuesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '\'', textBlock = """
            unknown_string         | "a"                  | unknown
            unknown_string         | 1                    | false
            unknown_string         | null                 | unknown
            prefixed               | null                 | false
            prefixed               | "id-1"               | unknown
            prefixed               | "other"              | false
            [1, unknown_string]    | [2, "a"]             | false
            [1, unknown_string]    | [1, "a"]             | unknown
            [unknown]              | [1, 2]               | false
            [unknown, "a"]         | [1, unknown]         | unknown
            { a = sensitive(1) }   | { a = 1.0 }          | true
            """)
    void equalityUsesWhatIsKnown(String left, String right, String expected) {
        Value result = Equality.equal(Literals.of(left), Literals.of(right));
        assertThat(result.unmarked())
                .isEqualTo(expected.equals("unknown") ? Value.unknown(Type.BOOL).notNull() : Literals.of(expected));
        assertThat(result.marks()).isEqualTo(Literals.of(left).deepMarks());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '\'', textBlock = """
            null                          | "string"          | c0
            unknown_string                | "string"          | d40000
            prefixed                      | "string"          | d70c8201c202a369642d
            -1                            | "number"          | ff
            0.5                           | "number"          | cb3fe0000000000000
            0.1                           | "number"          | a3302e31
            9223372036854775808           | "number"          | b339323233333732303336383534373735383038
            true                          | "dynamic"         | 92c40622626f6f6c22c3
            null                          | "dynamic"         | c0
            { b = 1, a = 2 }              | ["map","number"]  | 82a16102a16201
            """)
    void writesTheWireFormat(String value, String type, String bytes) {
        assertThat(HexFormat.of().formatHex(ValueMsgpack.encode(Literals.of(value), ValueJson.decodeType(type))))
                .isEqualTo(bytes);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '\'', textBlock = """
            { k = [{ p = "x" }] }         | ["k"][0].p: a number is required
            { k = [{}] }                  | ["k"][0]: attribute "p" is required
            { k = "x" }                   | ["k"]: a list of object is required, not a string
            secret({ k = [{ p = "x" }] }) | a number is required
            """)
    void aFailedConversionNamesThePlaceUnlessItIsHidden(String value, String message) {
        Type type = Type.map(Type.list(Type.object(Map.of("p", Type.NUMBER))));
        assertThatThrownBy(() -> Literals.of(value, type))
                .isInstanceOfSatisfying(
                        ValueException.class,
                        failure -> assertThat(failure.describe()).isEqualTo(message));
    }

    @Test
    void aSetKeepsUnknownsApartAndTakesTheMarks() {
        Value set = Literals.of(
                "[null, unknown_string, sensitive(\"b\"), unknown_string, \"a\", \"b\"]", Type.set(Type.STRING));
        assertThat(set.marks()).containsExactly(Mark.SENSITIVE);
        assertThat(((Sequence) set.unmarked()).elements())
                .containsExactly(
                        Value.of("a"),
                        Value.of("b"),
                        Value.unknown(Type.STRING),
                        Value.unknown(Type.STRING),
                        Value.nullOf(Type.STRING));
        assertThat(Values.length(set).isKnown()).isFalse();
        assertThat(Conversion.convert(set, Type.list(Type.STRING)))
                .isEqualTo(Value.unknown(Type.list(Type.STRING)).marked(Mark.SENSITIVE));
    }

    @Test
    void setsWhoseElementsSortAlikeAreStillEqual() {
        Type type = Type.set(Type.list(Type.NUMBER));
        assertThat(Literals.of("[[123456789012], [123456789013]]", type))
                .isEqualTo(Literals.of("[[123456789013], [123456789012]]", type));
    }

    @Test
    void aProvidersDoubleEqualsTheConfiguredDigits() {
        assertThat(NumberValue.ofDouble(0.1))
                .isEqualTo(NumberValue.parse("0.1"))
                .hasSameHashCodeAs(NumberValue.parse("0.1"));
    }

    @ParameterizedTest
    @CsvSource({"abc,ab", "id-,id-", "a\uD83C\uDF31,a", "aq\u0307,a"})
    void aPrefixLosesWhatCouldStillCombine(String text, String kept) {
        assertThat(Refinement.NONE.withPrefix(text).prefix()).isEqualTo(kept);
    }

    @ParameterizedTest
    @ValueSource(strings = {"1e10001", "1e-10001", "1e999999999", "1e99999999999999999999", "1p999999999"})
    void refusesHugeExponents(String text) {
        assertThatThrownBy(() -> NumberValue.parse(text))
                .isInstanceOf(ValueException.class)
                .hasMessageContaining("limits");
    }

    @Test
    void refusesRunawayGrowth() {
        assertStops(Value.of(1), value -> Value.tuple(List.of(value, value)), "parts");
        assertStops(
                Value.of(1),
                value -> Value.unknown(Value.tuple(List.of(value, value)).type()),
                "parts");
        assertStops(Value.of(1), value -> Value.object(Map.of("a", value)), "levels");
        assertStops(Value.of(3), value -> ((NumberValue) value).multiply((NumberValue) value), "limits");
        assertThatThrownBy(() -> ValueJson.decodeUntyped("[".repeat(100_000))).isInstanceOf(ValueException.class);
    }

    private static void assertStops(Value start, UnaryOperator<Value> grow, String message) {
        assertThatThrownBy(
                        () -> Stream.iterate(start, grow).skip(300).findFirst().orElseThrow())
                .isInstanceOf(ValueException.class)
                .hasMessageContaining(message);
    }

    @Test
    void holdsAHundredThousandResources() {
        Map<String, Value> attributes = new HashMap<>();
        for (int index = 0; index < 100; index++) {
            attributes.put("attribute" + index, Value.of("arn:aws:iam::123456789012:role/" + index));
        }
        Value all = Value.tuple(Collections.nCopies(100_000, Value.object(attributes)));
        assertThat(Values.length(Conversion.convert(all, Type.list(Type.DYNAMIC))))
                .isEqualTo(Value.of(100_000));
    }

    @Test
    void readsLongDynamicValuesAnywhereInTheText() {
        Type type = Type.tuple(Collections.nCopies(3000, Type.DYNAMIC));
        List<Value> elements = new ArrayList<>();
        for (int index = 0; index < 3000; index++) {
            Value text = Value.of("\"x".repeat(index % 500 == 0 ? 20_000 : index % 17));
            elements.add(index % 3 == 0 ? text : Value.tuple(List.of(text)));
        }
        Value value = Value.tuple(elements);
        assertThat(ValueJson.decode(ValueJson.encode(value, type), type).equals(value))
                .isTrue();
    }

    @Test
    void aJsonErrorDoesNotQuoteTheText() {
        assertThatThrownBy(() -> ValueJson.decodeUntyped("{\"a\": hunter2}"))
                .hasMessageContaining("line 1")
                .hasMessageNotContaining("hunter2");
    }
}
