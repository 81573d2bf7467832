package dev.loam.engine.schema;

import dev.loam.engine.diagnostic.Diagnostics;
import dev.loam.engine.diagnostic.SourceRange;
import dev.loam.engine.hcl.Body;
import dev.loam.engine.hcl.Expression;
import dev.loam.engine.hcl.Scope;
import dev.loam.engine.value.Value;
import dev.loam.engine.value.ValuePath;
import java.util.List;
import java.util.Optional;

/** A body read against its schema once, ready to be evaluated for any number of instances, from any thread. */
public final class DecodedBody {
    private DecodedBody() {}

    /** Reports what is wrong whatever the values: unknown and missing arguments, malformed dynamic blocks. */
    public static DecodedBody of(Body body, Schema schema, Diagnostics diagnostics) {
        throw new UnsupportedOperationException();
    }

    /** Every free name in it; the iterators of dynamic blocks are not free. */
    public List<Expression.Traversal> traversals() {
        throw new UnsupportedOperationException();
    }

    public List<Expression.Call> calls() {
        throw new UnsupportedOperationException();
    }

    /** An object of the schema's type, with dynamic blocks expanded. Throws a {@link DiagnosticException} with all its errors. */
    public Value evaluate(Scope scope) {
        throw new UnsupportedOperationException();
    }

    /** The place in the source nearest to a part of the value, for a provider's complaint. */
    public Optional<SourceRange> locate(ValuePath path) {
        throw new UnsupportedOperationException();
    }
}
