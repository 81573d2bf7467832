package dev.loam.engine.hcl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loam.engine.diagnostic.DiagnosticException;
import dev.loam.engine.diagnostic.Diagnostics;
import dev.loam.engine.diagnostic.SourceFile;
import dev.loam.engine.value.Value;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

class LimitsTest {
    /** What comes before and after the innermost term, for each way to nest. */
    private static final List<List<String>> NESTINGS = List.of(
            List.of("(", ")"),
            List.of("[", "]"),
            List.of("{a=", "}"),
            List.of("try(", ")"),
            List.of("max(", ")"),
            List.of("-", ""),
            List.of("1*(", ")"),
            List.of("\"a${", "}\""),
            List.of("false?0:", ""),
            List.of("[for x in [1]:", "]"),
            List.of("\"%{for x in [1]}${", "}%{endfor}\""),
            List.of("", "[*]"),
            List.of("", ".*[0]"),
            List.of("", ".*[(0)]"));

    private static Value evaluate(String text) throws Exception {
        FutureTask<Value> task = new FutureTask<>(() -> {
            Expression expression = Hcl.parseExpression(new SourceFile("test.tf", text));
            assertThat(Expressions.alike(expression, expression)).isTrue();
            assertThat(Expressions.traversals(expression)).isEmpty();
            return Evaluator.evaluate(expression, new LocalsScope(Map.of()));
        });
        new Thread(null, task, "small stack", 1 << 20).start();
        try {
            return task.get();
        } catch (ExecutionException failure) {
            throw failure.getCause() instanceof Exception cause ? cause : failure;
        }
    }

    private static String nested(List<String> nesting, int depth) {
        return nesting.getFirst().repeat(depth) + "1" + nesting.getLast().repeat(depth);
    }

    @Test
    void everyNestingWorksUpToTheLimitAndIsRefusedPastIt() throws Exception {
        for (List<String> nesting : NESTINGS) {
            assertThat(evaluate(nested(nesting, Limits.NESTING_DEPTH / 4)).isWhollyKnown())
                    .isTrue();
            try {
                assertThat(evaluate(nested(nesting, Limits.NESTING_DEPTH - 3)).isWhollyKnown())
                        .isTrue();
            } catch (Limits.ExceededException severalLevelsEach) {
                assertThat(severalLevelsEach).hasMessageContaining("too deep");
            }
            assertThatThrownBy(() -> evaluate(nested(nesting, 100_000)), "%s", nesting)
                    .hasMessageContaining("too deep");
        }
    }

    @Test
    void deepBlocksDirectivesAndJsonAreRefused() {
        assertThatThrownBy(() -> Hcl.parseFile("a.tf", "a {\n".repeat(100_000).getBytes(StandardCharsets.UTF_8)))
                .hasMessageContaining("too deep");
        assertThatThrownBy(() -> Hcl.parseFile("a.json", "[".repeat(100_000).getBytes(StandardCharsets.UTF_8)))
                .hasMessageContaining("too deep");
        assertThatThrownBy(() -> Hcl.parseTemplate(new SourceFile("a", "%{if true}".repeat(100_000))))
                .hasMessageContaining("too deep");
    }

    @Test
    void longChainsNeedNoStack() throws Exception {
        assertThat(evaluate("0" + " + 2 * 1 - 1".repeat(50_000))).isEqualTo(Value.of(50_000));
        assertThat(evaluate("true" + " && true".repeat(50_000))).isEqualTo(Value.of(true));
        assertThat(evaluate("can({}" + ".a[0]".repeat(50_000) + ")")).isEqualTo(Value.of(false));
    }

    @Test
    void aHugeFileIsRefused() {
        assertThatThrownBy(() -> Hcl.parseFile("a.tf", new byte[Limits.FILE_BYTES + 1]))
                .hasMessageContaining("too large");
    }

    @Test
    void hugeResultsAreRefusedAndTryDoesNotHideIt() {
        assertThatThrownBy(() -> evaluate(
                        "try([for n in [range(1000)] : [for a in n : try([for b in n : [for c in n : true]], 0)]], 0)"))
                .hasMessageContaining("Result is too large");
        assertThatThrownBy(() -> evaluate(
                        "\"%{for a in range(1000)}%{for b in range(1000)}" + "x".repeat(1000) + "%{endfor}%{endfor}\""))
                .hasMessageContaining("Result is too large");
    }

    @Test
    void aValuePastItsLimitsIsADiagnosticThatTryDoesNotHide() {
        String doubling = "[for v in [[v, v]] : ".repeat(40) + "v" + "]".repeat(40);
        assertThatThrownBy(() -> evaluate("try([for v in [1] : " + doubling + "], 0)"))
                .isInstanceOf(DiagnosticException.class)
                .hasMessageContaining("Result is too large");
        assertThatThrownBy(() -> evaluate("try(indent(2000000000, \"a\\nb\"), 0)"))
                .hasMessageContaining("Result is too large");
    }

    @Test
    void aFileOfErrorsGivesABoundedNumber() {
        Diagnostics diagnostics = new Diagnostics();
        diagnostics.attempt(
                () -> Hcl.parseFile("a.tf", "a = ;\n".repeat(100_000).getBytes(StandardCharsets.UTF_8)));
        assertThat(diagnostics.toList()).hasSize(Limits.ERRORS);
    }
}
