package dev.loam.engine.hcl;

import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.SourceRange;
import dev.loam.engine.value.Value;
import java.util.List;
import java.util.Optional;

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

    /** Also a template of one interpolation and nothing else, which keeps the type of its value. */
    record Parenthesized(Expression inner, SourceRange range) implements Expression {}

    record Negation(Expression operand, SourceRange range) implements Expression {}

    record Not(Expression operand, SourceRange range) implements Expression {}

    /** Applied from left to right. It is flat, so that a long chain needs no deep stack. */
    record Operation(Expression first, List<Operand> rest, SourceRange range) implements Expression {
        public record Operand(Operator operator, Expression expression) {}
    }

    record Conditional(Expression condition, Expression whenTrue, Expression whenFalse, SourceRange range)
            implements Expression {}

    record TupleConstructor(List<Expression> elements, SourceRange range) implements Expression {}

    /** @param json JSON refuses a repeated key; in the native syntax the last one wins */
    record ObjectConstructor(List<Item> items, boolean json, SourceRange range) implements Expression {
        public record Item(Expression key, Expression value) {}
    }

    /** An object's key written as a plain name. It stands for that text. */
    record BareKey(String name, SourceRange range) implements Expression {}

    /** The {@code for key, value in collection} that starts a loop. */
    record Iteration(Optional<String> keyName, String valueName, Expression collection) {}

    /** @param key present if it makes an object */
    record For(
            Iteration iteration,
            Optional<Expression> key,
            Expression value,
            boolean groups,
            Optional<Expression> filter,
            SourceRange range)
            implements Expression {}

    /** @param each the steps after the star, which start from a {@link SplatElement} */
    record Splat(Expression source, Expression each, SourceRange range) implements Expression {}

    record SplatElement(SourceRange range) implements Expression {}

    /** Joins its parts as text. An {@code if} directive is a conditional between two templates. */
    record Template(List<Expression> parts, SourceRange range) implements Expression {}

    record TemplateFor(Iteration iteration, Expression body, SourceRange range) implements Expression {}

    /** Its use decides whether it is plain text, a template or a bare expression. */
    record JsonString(String text, Expression template, SourceRange range) implements Expression {}

    /** A JSON string that is no valid template, which is an error only if it is evaluated as one. */
    record Malformed(List<Diagnostic> errors, SourceRange range) implements Expression {}

    sealed interface Step {
        SourceRange range();

        record Attribute(String name, SourceRange range) implements Step {}

        record Key(Value key, SourceRange range) implements Step {}
    }
}
