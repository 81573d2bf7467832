package dev.loam.engine.function;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.loam.engine.diagnostic.SourceFile;
import dev.loam.engine.diagnostic.SourceRange;
import dev.loam.engine.hcl.Expression;
import dev.loam.engine.hcl.ExpressionOracle;
import dev.loam.engine.hcl.ExpressionOracle.Case;
import dev.loam.engine.hcl.Expressions;
import dev.loam.engine.hcl.Hcl;
import dev.loam.engine.value.ValueJson;
import dev.loam.testing.Tofu;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The built-in functions against tofu. */
class FunctionCasesTest {
    private static final List<String> DISGUISES = List.of(
            "sensitive(@)",
            "(local.bool ? @ : null)",
            "(local.bool ? @ : @)",
            "sensitive(local.bool ? @ : null)",
            "local.any",
            "sensitive(local.any)",
            "null",
            "(true ? null : @)",
            "sensitive(true ? null : @)");

    /** tofu panics on the first, and takes an unknown for a mismatch in the others, which its apply then contradicts. */
    private static final List<String> WRONG_IN_TOFU = List.of(
            "templatestring(\"$${name}!\", sensitive({",
                    "matchkeys([\"a\", \"b\"], [\"x\", \"y\"], (local.bool ? [\"y\"] : [",
            "matchkeys([\"a\", \"b\"], [\"x\", \"y\"], [(local", "matchkeys([\"a\", \"b\"], [\"x\", \"y\"], [local");

    @TempDir
    Path directory;

    @BeforeEach
    void writeFiles() throws IOException {
        Files.writeString(directory.resolve("sample.txt"), "Hello, ${name}\r\n");
        Path tree = Files.createDirectories(directory.resolve("tree/sub")).getParent();
        for (String name : List.of("bom.txt", ".hidden", "[1].txt", "sub/b.txt", "sub/c.")) {
            Files.writeString(tree.resolve(name), "\uFEFFtext");
        }
        Files.createSymbolicLink(tree.resolve("link.txt"), Path.of("bom.txt"));
        Files.createSymbolicLink(tree.resolve("linked"), Path.of("sub"));
    }

    @Test
    void edgeCases() throws IOException {
        ExpressionOracle.compare(directory, ExpressionOracle.lines("functions.txt"))
                .agrees();
    }

    @Test
    void eachArgumentUnknownNullAndSensitive() throws IOException {
        Set<String> expressions = new LinkedHashSet<>();
        for (Case ordinary : ExpressionOracle.lines("calls.txt")) {
            String text = ordinary.title();
            expressions.add(text);
            for (Expression argument :
                    ((Expression.Call) Hcl.parseExpression(new SourceFile("call", text))).arguments()) {
                DISGUISES.forEach(disguise -> expressions.add(disguised(argument, disguise)));
                firstMember(argument)
                        .ifPresent(member -> Stream.of("sensitive(@)", "(local.bool ? @ : null)", "local.any")
                                .forEach(disguise -> expressions.add(disguised(member, disguise))));
            }
        }
        expressions.removeIf(text -> WRONG_IN_TOFU.stream().anyMatch(text::startsWith));
        ExpressionOracle.compare(directory, expressions.stream().map(Case::of).toList())
                .agrees();
    }

    private static String disguised(Expression part, String disguise) {
        SourceRange range = part.range();
        String whole = range.file().text();
        return whole.substring(0, range.start()) + disguise.replace("@", range.text()) + whole.substring(range.end());
    }

    private static Optional<Expression> firstMember(Expression collection) {
        if (collection instanceof Expression.Call conversion) {
            return firstMember(conversion.arguments().getFirst());
        }
        return Expressions.asList(collection)
                .or(() -> Expressions.asMap(collection)
                        .map(entries ->
                                entries.stream().map(Map.Entry::getValue).toList()))
                .flatMap(members -> members.stream().findFirst());
    }

    @Test
    void gzipGivesTheSameBytes() throws IOException {
        Random random = new Random(1);
        List<Case> cases = new ArrayList<>();
        String prose = Files.readString(Path.of("src/test/resources/expressions/values.txt"));
        for (int length : new int[] {3, 40, 150, 600, 3000, 20_000, 65_536, 65_700, 200_000}) {
            List<String> texts = new ArrayList<>(List.of(prose.repeat(10).substring(0, length)));
            for (int alphabet : new int[] {1, 2, 16, 127, 0x2FF}) {
                texts.add(random.ints(length, 1, alphabet + 1)
                        .mapToObj(Character::toString)
                        .collect(Collectors.joining()));
            }
            texts.add(random.longs(length)
                    .mapToObj(bits -> Character.toString('A' + Long.numberOfTrailingZeros(bits)))
                    .collect(Collectors.joining()));
            for (String text : texts) {
                String name = "text" + cases.size();
                Files.writeString(directory.resolve(name), text);
                cases.add(Case.of("md5(base64gzip(file(\"" + name + "\")))"));
            }
        }
        assertThat(ExpressionOracle.compare(directory, cases).agrees().refused())
                .isZero();
    }

    @Test
    void namesAndSignatures() throws IOException {
        JsonNode declared = new ObjectMapper()
                .readTree(Tofu.run(directory, "metadata", "functions", "-json")
                        .succeeded()
                        .out())
                .get("function_signatures");
        assertThat(declared.properties().stream().map(Map.Entry::getKey))
                .containsExactlyInAnyOrderElementsOf(Functions.names().stream()
                        .flatMap(name -> Stream.of(name, "core::" + name))
                        .toList());
        for (String name : Family.allNames()) {
            Builtin.Signature signature = Family.find(name).signature();
            JsonNode theirs = declared.get(name);
            assertThat(signature.parameters().stream()
                            .map(FunctionCasesTest::describe)
                            .toList())
                    .as(name)
                    .isEqualTo(theirs.path("parameters")
                            .valueStream()
                            .map(FunctionCasesTest::describe)
                            .toList());
            assertThat(signature.variadic().map(FunctionCasesTest::describe))
                    .as(name)
                    .isEqualTo(Optional.ofNullable(theirs.get("variadic_parameter"))
                            .map(FunctionCasesTest::describe));
        }
    }

    private static String describe(Builtin.Parameter parameter) {
        return parameter.name()
                + ValueJson.encodeType(parameter.type())
                + parameter.accepts().contains(Builtin.Accepts.NULL);
    }

    private static String describe(JsonNode parameter) {
        return parameter.get("name").asText()
                + parameter.get("type")
                + parameter.path("is_nullable").asBoolean();
    }
}
