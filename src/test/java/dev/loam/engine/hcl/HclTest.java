package dev.loam.engine.hcl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loam.engine.diagnostic.Diagnostics;
import dev.loam.engine.diagnostic.SourceFile;
import dev.loam.engine.value.Value;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class HclTest {
    private static Body parse(String name, String text) {
        return Hcl.parseFile(name, text.getBytes(StandardCharsets.UTF_8));
    }

    private static Expression expression(String text) {
        return Hcl.parseExpression(new SourceFile("test.tf", text));
    }

    private static List<String> errors(Runnable step) {
        Diagnostics diagnostics = new Diagnostics();
        diagnostics.attempt(step);
        return diagnostics.toList().stream()
                .map(error -> error.subject().orElseThrow().line() + " " + error.summary())
                .toList();
    }

    @Test
    void reportsEachBrokenItemOnce() {
        assertThat(errors(() -> parse("main.tf", """
                resource "a" "b" {
                  first = 'x'
                  second = {
                    inner = [1 2]
                    other = 3
                  }
                  fine = 1
                  nested {
                    third = "open
                  }
                  fourth = foo(1,
                }

                output "c" "d"
                {
                  value = 1
                }
                locals {
                  a = 1
                  a = 2
                """)))
                .containsExactly(
                        "2 Invalid character",
                        "4 Missing item separator",
                        "9 Unterminated template string",
                        "12 Invalid expression",
                        "14 Invalid block definition",
                        "20 Attribute redefined");
    }

    @Test
    void blamesWhatWasLeftOpen() {
        assertThat(errors(() -> parse("main.tf", "a {\n  b {\n  }\n")))
                .containsExactly("1 Unclosed configuration block");
        assertThat(errors(() -> parse("main.tf", "\na = [\n1,\n"))).containsExactly("2 Unclosed bracket");
    }

    @Test
    void namesAWrongEncoding() {
        assertThatThrownBy(() -> Hcl.parseFile("main.tf", "\uFEFFa = 1".getBytes(StandardCharsets.UTF_16LE)))
                .hasMessageContaining("UTF-16");
        assertThatThrownBy(() -> Hcl.parseFile("main.tf", "\na = \"é\"".getBytes(StandardCharsets.ISO_8859_1)))
                .hasMessageContaining("main.tf:2: Invalid character encoding");
    }

    @Test
    void aFileWithCarriageReturnsAloneIsNotTakenForOneComment() {
        assertThatThrownBy(() -> parse("main.tf", "# note\rlocals {\r}\r"))
                .hasMessageContaining("End lines with LF or CRLF");
    }

    @Test
    void suggestsNamesFromTheSchema() {
        Diagnostics diagnostics = new Diagnostics();
        parse("main.tf", "nmae = 1\nrule = {}\nrulez {}\n")
                .content(BodySchema.of().requiring("name").block("rule"), diagnostics);
        assertThat(diagnostics.toList().toString())
                .contains(
                        "\"name\" must be set",
                        "Did you mean \"name\"?",
                        "without the equals",
                        "Did you mean \"rule\"?");
    }

    @Test
    void readsLabelsAndRepeatedBlocksFromJson() {
        Diagnostics diagnostics = new Diagnostics();
        Body.Content content = parse("main.tf.json", """
                \uFEFF{"resource": [{"a": {"x": {"n": 1}, "y": [{"n": 2}, {"n": 3}]}},
                  {"b": [{"z": {"//": "note", "n": "${var.é}"}}]}], "other": 1}""")
                .partialContent(BodySchema.of().block("resource", "type", "name"), diagnostics);
        assertThat(content.blocks())
                .extracting(block -> block.labels() + " "
                        + block.body()
                                .attributes(diagnostics)
                                .get("n")
                                .expression()
                                .range()
                                .text())
                .containsExactly("[a, x] 1", "[a, y] 2", "[a, y] 3", "[b, z] \"${var.é}\"");
        assertThat(content.rest().attributes(diagnostics)).containsOnlyKeys("other");
        assertThat(diagnostics.toList()).isEmpty();
    }

    @Test
    void aJsonStringIsTextATemplateOrAnExpression() {
        Map<String, Body.Attribute> attributes = parse("a.json", """
                {"text": "${oops", "template": "a${var.b}", "reference": "a.b[\\"c\\"]", "type": "list(string)"}""").attributes(new Diagnostics());
        assertThat(Evaluator.constant(attributes.get("text").expression())).isEqualTo(Value.of("${oops"));
        assertThat(Expressions.traversals(attributes.get("template").expression()))
                .extracting(traversal -> traversal.range().text())
                .containsExactly("var.b");
        assertThat(Expressions.asTraversal(attributes.get("reference").expression())
                        .map(Expressions::text))
                .contains("a.b[\"c\"]");
        assertThat(Expressions.asNative(attributes.get("type").expression())).isInstanceOf(Expression.Call.class);
    }

    @Test
    void invalidJsonHasALineAndQuotesNoWord() {
        assertThatThrownBy(() -> parse("a.json", "{\n\"password\": hunter2}"))
                .hasMessageContaining("a.json:2: Invalid JSON")
                .hasMessageNotContaining("hunter2");
        assertThatThrownBy(() -> parse("a.json", "{\"a\": 1,\n}")).hasMessageContaining("no comma before");
    }

    @Test
    void findsFreeNamesOnly() {
        Expression expression = expression(
                "[for x in x.all : { k = x.id, (k) = a.b[0][i].c[*].d[j] } if f(\"%{for y in z}${y}${x}%{endfor}\")]");
        assertThat(Expressions.traversals(expression))
                .extracting(Expressions::text)
                .containsExactly("x.all", "k", "a.b[0]", "i", "j", "z");
        assertThat(Expressions.calls(expression))
                .extracting(Expression.Call::name)
                .containsExactly("f");
    }

    @Test
    void alikeIgnoresLayoutAndParentheses() {
        assertThat(Expressions.alike(expression("f(var.a, 1+2)"), expression("(f( (var.a),\n1 + 2 ))")))
                .isTrue();
        assertThat(Expressions.alike(expression("f(var.a, 1+2)"), expression("f(var.a, 1-2)")))
                .isFalse();
        assertThat(Expressions.alike(expression("var.a[0]"), expression("var.a[1]")))
                .isFalse();
    }

    @Test
    void theFuzzTargetTakesEveryPrefixOfTheSyntaxCases() throws IOException {
        List<String> lines = Files.readAllLines(Path.of("src/test/resources/expressions/syntax.txt"));
        assertThat(lines).hasSizeGreaterThan(100);
        for (String line : lines) {
            byte[] bytes = ("a = " + line).getBytes(StandardCharsets.UTF_8);
            for (int length = 0; length <= bytes.length; length++) {
                HclFuzzer.fuzzerTestOneInput(Arrays.copyOf(bytes, length));
            }
        }
    }
}
