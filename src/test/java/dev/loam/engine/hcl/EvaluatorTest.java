package dev.loam.engine.hcl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loam.engine.diagnostic.Cancellation;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.Diagnostics;
import dev.loam.engine.diagnostic.SourceFile;
import dev.loam.engine.value.Mark;
import dev.loam.engine.value.Sequence;
import dev.loam.engine.value.Value;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class EvaluatorTest {
    private final LocalsScope constants = new LocalsScope(Map.of());

    private List<Diagnostic> errors(String expression, String value, Set<Mark> marks) {
        Diagnostics diagnostics = new Diagnostics();
        LocalsScope scope =
                new LocalsScope(Map.of("v", constants.evaluate(value).marked(marks)));
        assertThat(diagnostics.attempt(() -> scope.evaluate(expression)))
                .as(expression)
                .isFalse();
        return diagnostics.toList();
    }

    @Test
    void reportsAllErrorsWithTheirPlacesAndValues() {
        List<Diagnostic> errors =
                errors("[local.v.nmae, local.v.sizes[2], 1 + local.v.name]", "{ name = \"x\", sizes = [1] }", Set.of());
        assertThat(errors)
                .extracting(error -> error.subject().orElseThrow().text() + " " + error.values())
                .containsExactly(
                        ".nmae [local.v is an object with 2 attributes]",
                        "[2] [local.v.sizes is a tuple with 1 element]",
                        "local.v.name [local.v.name is \"x\"]");
        assertThat(errors.getFirst().detail()).endsWith("Did you mean \"name\"?");
    }

    @Test
    void aLoopReportsOnlyItsFirstFailingElement() {
        assertThat(errors("[for x in local.v : x + 1]", "[1, \"a\", \"b\"]", Set.of()))
                .extracting(Diagnostic::values)
                .containsExactly(List.of("x is \"a\""));
    }

    @Test
    void noMessageQuotesAHiddenValue() {
        List<String> expressions = List.of(
                "local.v.hunter",
                "local.v[\"hunter\"]",
                "{ hunter = 1 }[values(local.v)[0]]",
                "values(local.v)[0] + 1",
                "true ? local.v : { a = [] }",
                "{ for k, x in merge(local.v, { a = \"hunter\" }) : \"same\" => x }",
                "{ for x in [1, 2] : keys(local.v)[0] => x }",
                "[for k, x in local.v : tonumber(x)]",
                "[for k, x in local.v : {}[k]]",
                "[for k, x in local.v : try(tonumber(x), {}[k])]",
                "[for k, x in local.v : { for y in [x, x] : y => 1 }]",
                "\"%{for k, x in local.v}${x.a}%{endfor}\"",
                "(true ? [local.v] : sensitive([local.v]))[*].hunter",
                "max(values(local.v)...)");
        for (Mark mark : Mark.values()) {
            for (String expression : expressions) {
                assertThat(errors(expression, "{ hunter2 = \"hunter3\" }", Set.of(mark)))
                        .extracting(error -> error + " " + error.values())
                        .as(expression)
                        .noneMatch(text -> text.contains("hunter2") || text.contains("hunter3"));
            }
        }
    }

    @Test
    void aFailedAttemptLooksAtNoValueForAMessage() {
        AtomicInteger reads = new AtomicInteger();
        Scope counting = new Scope() {
            @Override
            public Resolved resolve(Expression.Traversal traversal) {
                reads.incrementAndGet();
                return new Resolved(Value.object(Map.of()), 0);
            }

            @Override
            public HclFunction function(Expression.Call call) {
                return constants.function(call);
            }

            @Override
            public Cancellation cancellation() {
                return constants.cancellation();
            }
        };
        assertThat(Evaluator.attempt(Hcl.parseExpression(new SourceFile("test.tf", "a.b.c")), counting))
                .isEmpty();
        assertThat(reads).hasValue(1);
    }

    @Test
    void aLongSplatIsSharedOnlyWhereItDependsOnItsSourceAlone() {
        LocalsScope scope =
                new LocalsScope(Map.of("all", constants.evaluate("[for i in range(100) : { id = i, n = [i, -i] }]")));
        List<Value> repeated = ((Sequence) scope.evaluate("[for i in range(500) : local.all[*].id]")).elements();
        Set<Value> computed = Collections.newSetFromMap(new IdentityHashMap<>());
        computed.addAll(repeated);
        assertThat(computed).hasSizeLessThan(50);
        assertThat(scope.evaluate("[for i in [0, 1] : (local.all[*].n[i])[7]]"))
                .isEqualTo(constants.evaluate("[7, -7]"));
        assertThat(scope.evaluate("[for v in [local.all, reverse(local.all), sensitive(local.all)] : (v[*].id)[0]]"))
                .isEqualTo(constants.evaluate("[0, 99, sensitive(0)]"));
    }

    @Test
    void loopsObeyCancellationEvenInsideTry() {
        constants.cancellation().cancel("Time is up.");
        assertThatThrownBy(() -> constants.evaluate("try([for x in [1] : x], 0)"))
                .isInstanceOf(Cancellation.CancelledException.class);
    }
}
