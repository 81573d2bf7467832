package dev.loam.engine.hcl;

import dev.loam.engine.diagnostic.SourceRange;
import dev.loam.engine.value.Value;
import java.util.List;

/** The tree of an expression. Nodes are immutable and shared between threads. */
public sealed interface Expression {
    SourceRange range();

    record Literal(Value value, SourceRange range) implements Expression {}

    /** A name and the attribute and constant index steps that follow it: {@code aws_vpc.main[0].id}. */
    record Traversal(String root, List<Step> steps, SourceRange range) implements Expression {}

    /** Any step whose key is not a constant: {@code collection[key]}. */
    record Index(Expression collection, Expression key, SourceRange range) implements Expression {}

    /** Constant steps after something other than a name: {@code f(x).id}. */
    record Access(Expression source, List<Step> steps, SourceRange range) implements Expression {}

    /** @param name with its namespace, if any: {@code provider::aws::arn_parse} */
    record Call(String name, List<Expression> arguments, boolean expandsLast, SourceRange range)
            implements Expression {}

    sealed interface Step {
        SourceRange range();

        record Attribute(String name, SourceRange range) implements Step {}

        record Key(Value key, SourceRange range) implements Step {}
    }
}
