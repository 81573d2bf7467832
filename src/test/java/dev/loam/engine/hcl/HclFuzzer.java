package dev.loam.engine.hcl;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.engine.address.Addresses;
import dev.loam.engine.address.Target;
import dev.loam.engine.diagnostic.Cancellation;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.DiagnosticException;
import dev.loam.engine.diagnostic.DiagnosticText;
import dev.loam.engine.diagnostic.Diagnostics;
import dev.loam.engine.diagnostic.SourceFile;
import dev.loam.engine.schema.DecodedBody;
import dev.loam.engine.schema.Schema;
import dev.loam.engine.value.Type;
import dev.loam.engine.value.Value;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A Jazzer target. Any input may be refused with diagnostics that can be shown; nothing else may be thrown. */
public final class HclFuzzer {
    private static final BodySchema BLOCKS =
            BodySchema.of("a", "b").block("locals").block("resource", "type", "name");
    private static final Schema INNER =
            new Schema(Map.of("a", Schema.Attribute.of(Type.DYNAMIC, Schema.Flag.OPTIONAL)), Map.of());
    private static final Schema SCHEMA = new Schema(
            Map.of("a", Schema.Attribute.of(Type.list(Type.object(Map.of("a", Type.STRING))), Schema.Flag.OPTIONAL)),
            Map.of(
                    "one", new Schema.Nested(INNER, Schema.Nesting.SINGLE, 0, 0),
                    "list", new Schema.Nested(INNER, Schema.Nesting.LIST, 0, 2),
                    "map", new Schema.Nested(INNER, Schema.Nesting.MAP, 0, 0)));
    private static final Set<String> FUNCTIONS =
            Set.of("try", "can", "sensitive", "tolist", "toset", "tomap", "max", "upper");
    private static final Scope SCOPE = scope();

    private HclFuzzer() {}

    public static void fuzzerTestOneInput(byte[] input) {
        String text = new String(input, StandardCharsets.UTF_8);
        tolerate(() -> body(Hcl.parseFile("fuzz.tf", input)));
        tolerate(() -> body(Hcl.parseFile("fuzz.tf.json", input)));
        tolerate(() -> expression(Hcl.parseExpression(new SourceFile("fuzz", text))));
        tolerate(() -> expression(Hcl.parseTemplate(new SourceFile("fuzz", text))));
        tolerate(() -> Addresses.providerInstance(text));
        tolerate(() -> {
            Target target = Addresses.target(text);
            assertThat(Addresses.target(target.toString())).isEqualTo(target);
        });
    }

    private static void body(Body body) {
        Diagnostics diagnostics = new Diagnostics();
        body.attributes(diagnostics).values().forEach(attribute -> tolerate(() -> expression(attribute.expression())));
        body.content(BLOCKS, diagnostics).blocks().forEach(block -> body(block.body()));
        tolerate(() -> DecodedBody.of(body, SCHEMA, diagnostics).evaluate(SCOPE));
        diagnostics.toList().forEach(HclFuzzer::show);
    }

    private static void expression(Expression expression) {
        Expressions.traversals(expression);
        Expressions.asTraversal(expression);
        assertThat(Expressions.alike(expression, expression)).isTrue();
        Evaluator.evaluate(expression, SCOPE);
    }

    private static void tolerate(Runnable step) {
        try {
            step.run();
        } catch (DiagnosticException refusal) {
            assertThat(refusal.diagnostics()).isNotEmpty();
            refusal.diagnostics().forEach(HclFuzzer::show);
        }
    }

    private static void show(Diagnostic diagnostic) {
        diagnostic.subject().ifPresent(range -> assertThat(range.text()).isNotNull());
        assertThat(DiagnosticText.render(diagnostic, false)).doesNotContain("\033");
    }

    /** Functions that read files are left out. */
    private static Scope scope() {
        Value object = Value.unknown(Type.object(Map.of("name", Type.STRING)));
        Scope locals = new LocalsScope(Map.of(
                "any", Value.UNKNOWN,
                "bool", Value.unknown(Type.BOOL),
                "number", Value.unknown(Type.NUMBER),
                "id", Value.unknown(Type.STRING).notNull(),
                "list", Value.unknown(Type.list(Type.STRING)),
                "object", object,
                "objects", Value.list(object.type(), List.of(object))));
        return new Scope() {
            @Override
            public Resolved resolve(Expression.Traversal traversal) {
                return locals.resolve(traversal);
            }

            @Override
            public HclFunction function(Expression.Call call) {
                if (!FUNCTIONS.contains(call.name())) {
                    throw Diagnostic.error(call.range(), "Call to unknown function", "")
                            .exception();
                }
                return locals.function(call);
            }

            @Override
            public Cancellation cancellation() {
                return locals.cancellation();
            }
        };
    }
}
