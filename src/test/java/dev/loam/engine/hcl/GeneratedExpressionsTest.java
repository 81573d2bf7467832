package dev.loam.engine.hcl;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.engine.diagnostic.SourceFile;
import dev.loam.engine.hcl.ExpressionGenerator.Kind;
import dev.loam.engine.value.Conversion;
import dev.loam.engine.value.Mapping;
import dev.loam.engine.value.Mark;
import dev.loam.engine.value.Marks;
import dev.loam.engine.value.Sequence;
import dev.loam.engine.value.SetValue;
import dev.loam.engine.value.Type;
import dev.loam.engine.value.UnknownValue;
import dev.loam.engine.value.Value;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GeneratedExpressionsTest {
    private static final long SEED = Long.getLong("seed", 1);

    private static final Map<Kind, List<String>> INPUTS = Map.of(
            Kind.NUMBER, List.of("local.number", "local.digit"),
            Kind.STRING, List.of("local.string", "local.id", "local.any"),
            Kind.BOOL, List.of("local.bool"),
            Kind.STRINGS, List.of("local.list", "local.set"),
            Kind.MAP, List.of("local.map"),
            Kind.OBJECTS, List.of("local.objects"));

    @TempDir
    Path directory;

    @Test
    void knownValuesAgreeWithTofu() throws IOException {
        agree(new ExpressionGenerator(SEED, Map.of(), false));
    }

    @Test
    void unknownAndSensitiveValuesAgreeWithTofu() throws IOException {
        agree(new ExpressionGenerator(SEED, INPUTS, true));
    }

    private void agree(ExpressionGenerator generator) throws IOException {
        List<ExpressionOracle.Case> cases = Stream.generate(generator::next)
                // tofu takes a sensitive unknown of no type for a leaf, which the apply may contradict.
                .filter(text -> !(text.contains("flatten(") && text.contains("sensitive({")))
                .distinct()
                .limit(1000)
                .map(ExpressionOracle.Case::of)
                .toList();
        assertThat(ExpressionOracle.compare(directory, cases).agrees().refused())
                .isBetween(20, 500);
    }

    @Test
    void anUnknownInputNeverContradictsTheKnownResult() {
        Map<String, Value> known = knownInputs();
        ExpressionGenerator generator = new ExpressionGenerator(SEED, INPUTS, false);
        Random random = new Random(SEED);
        List<String> contradictions = new ArrayList<>();
        int open = 0;
        for (int round = 0; round < 20_000; round++) {
            // As in tofu, a loop over a set with unknown elements counts them before equal ones have merged.
            String text = generator.next().replace("toset(", "tolist(");
            Map<String, Value> partial = new TreeMap<>(known);
            partial.replaceAll((_, value) -> random.nextBoolean() ? value : Value.unknown(value.type()));
            Optional<Value> actual = attempt(text, known);
            Optional<Value> planned = attempt(text, partial);
            if (actual.isPresent() && planned.isPresent()) {
                open += planned.get().isWhollyKnown() ? 0 : 1;
                if (!canBecome(planned.get(), actual.get())) {
                    contradictions.add(text + ": " + ExpressionOracle.show(planned.get()) + " became "
                            + ExpressionOracle.show(actual.get()));
                }
            }
        }
        assertThat(contradictions).isEmpty();
        assertThat(open).isGreaterThan(1000);
    }

    @Test
    void aSecretTravelsLikeASensitiveValueAndChangesNoResult() {
        Map<String, Value> plain = knownInputs();
        ExpressionGenerator generator = new ExpressionGenerator(SEED, INPUTS, false);
        Map<String, Value> secret = marked(plain, Mark.SECRET);
        Map<String, Value> sensitive = marked(plain, Mark.SENSITIVE);
        for (int round = 0; round < 5000; round++) {
            String text = generator.next();
            Optional<Value> result = attempt(text, secret);
            assertThat(result.map(Marks::strip)).as(text).isEqualTo(attempt(text, plain));
            assertThat(result.map(value -> Marks.pathsWith(value, Mark.SECRET)))
                    .as(text)
                    .isEqualTo(attempt(text, sensitive).map(value -> Marks.pathsWith(value, Mark.SENSITIVE)));
        }
    }

    private static Map<String, Value> marked(Map<String, Value> values, Mark mark) {
        Map<String, Value> marked = new HashMap<>(values);
        marked.replaceAll((_, value) -> value.marked(mark));
        return marked;
    }

    private static Map<String, Value> knownInputs() {
        return ((Mapping) new LocalsScope(Map.of()).evaluate("""
                {
                  number = 2, digit = 1, string = "a", id = "x-a", any = "", bool = true, list = tolist(["a", "b"])
                  set = toset(["b"]), map = tomap({ a = 1 }), objects = tolist([{ name = "n", tags = tomap({ a = 1 }) }])
                }""")).entries();
    }

    private static Optional<Value> attempt(String text, Map<String, Value> locals) {
        return Evaluator.attempt(Hcl.parseExpression(new SourceFile("test.tf", text)), new LocalsScope(locals));
    }

    /** As in tofu, a conditional whose other result is still untyped may convert the chosen one later. */
    private static boolean canBecome(Value planned, Value actual) {
        if (planned instanceof UnknownValue unknown) {
            return unknown.refinement().allows(actual);
        }
        if (planned.isNull() || actual.isNull()) {
            return planned.isNull() == actual.isNull();
        }
        if (planned instanceof SetValue || actual instanceof SetValue) {
            return planned instanceof Sequence some
                    && actual instanceof Sequence all
                    && all.elements().stream()
                            .allMatch(element -> some.elements().stream().anyMatch(part -> canBecome(part, element)));
        }
        if (planned instanceof Sequence some && actual instanceof Sequence all) {
            return some.elements().size() == all.elements().size()
                    && IntStream.range(0, all.elements().size())
                            .allMatch(at -> canBecome(
                                    some.elements().get(at), all.elements().get(at)));
        }
        if (planned instanceof Mapping some && actual instanceof Mapping all) {
            return some.entries().keySet().equals(all.entries().keySet())
                    && all.entries().keySet().stream().allMatch(key -> canBecome(some.get(key), all.get(key)));
        }
        return planned.equals(actual)
                || (planned.type() instanceof Type.Primitive
                        && Conversion.convert(planned, Type.STRING).equals(actual));
    }
}
