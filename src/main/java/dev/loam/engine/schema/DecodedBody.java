package dev.loam.engine.schema;

import dev.loam.engine.diagnostic.Diagnostics;
import dev.loam.engine.diagnostic.SourceRange;
import dev.loam.engine.hcl.Body;
import dev.loam.engine.hcl.Expression;
import dev.loam.engine.hcl.Expressions;
import dev.loam.engine.hcl.Scope;
import dev.loam.engine.value.Value;
import dev.loam.engine.value.ValuePath;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A body read against its schema once, ready to be evaluated for any number of instances, from any thread. */
public final class DecodedBody {
    /** What all the dynamic blocks of one body may generate. */
    public static final int GENERATED_BLOCKS = 100_000;

    private final Layout layout;
    private final List<Expression.Traversal> traversals = new ArrayList<>();
    private final List<Expression.Call> calls = new ArrayList<>();

    private DecodedBody(Layout layout) {
        this.layout = layout;
        collect(layout, List.of());
    }

    /** Reports what is wrong whatever the values: unknown and missing arguments, malformed dynamic blocks. */
    public static DecodedBody of(Body body, Schema schema, Diagnostics diagnostics) {
        return new DecodedBody(new LayoutReader(schema).read(body, schema, diagnostics));
    }

    /** Every free name in it; the iterators of dynamic blocks are not free. */
    public List<Expression.Traversal> traversals() {
        return Collections.unmodifiableList(traversals);
    }

    /** Those in one argument, or in the blocks of one type. */
    public List<Expression.Traversal> traversalsOf(String name) {
        return new DecodedBody(new Layout(
                        layout.unset(), only(name, layout.arguments()), only(name, layout.blocks()), layout.range()))
                .traversals();
    }

    private static <T> Map<String, T> only(String name, Map<String, T> members) {
        T member = members.get(name);
        return member == null ? Map.of() : Map.of(name, member);
    }

    public List<Expression.Call> calls() {
        return Collections.unmodifiableList(calls);
    }

    /** An object of the schema's type, with dynamic blocks expanded. Throws a {@link DiagnosticException} with all its errors. */
    public Value evaluate(Scope scope) {
        return scope.memory().keep(() -> BodyEvaluation.evaluate(layout, scope));
    }

    /** The place in the source nearest to a part of the value, for a provider's complaint. */
    public Optional<SourceRange> locate(ValuePath path) {
        return Locator.inBody(layout, path.steps());
    }

    private void collect(Layout body, List<String> iterators) {
        for (Layout.Argument argument : body.arguments().values()) {
            collect(argument.source().expression(), iterators);
        }
        for (Layout.Blocks blocks : body.blocks().values()) {
            for (Layout.Source source : blocks.sources()) {
                List<String> inside = new ArrayList<>(iterators);
                if (source instanceof Layout.Dynamic dynamic) {
                    collect(dynamic.forEach(), iterators);
                    inside.add(dynamic.iterator());
                    dynamic.label().ifPresent(label -> collect(label, inside));
                }
                collect(source.content(), inside);
            }
        }
    }

    private void collect(Expression expression, List<String> iterators) {
        for (Expression.Traversal traversal : Expressions.traversals(expression)) {
            if (!iterators.contains(traversal.root())) {
                traversals.add(traversal);
            }
        }
        calls.addAll(Expressions.calls(expression));
    }
}
