package dev.loam.engine.config;

import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.DiagnosticException;
import dev.loam.engine.diagnostic.Diagnostics;
import dev.loam.engine.diagnostic.SourceFile;
import dev.loam.engine.diagnostic.SourceRange;
import dev.loam.engine.hcl.Body;
import dev.loam.engine.hcl.BodySchema;
import dev.loam.engine.hcl.Evaluator;
import dev.loam.engine.hcl.Expression;
import dev.loam.engine.hcl.Expressions;
import dev.loam.engine.hcl.Hcl;
import dev.loam.engine.value.BoolValue;
import dev.loam.engine.value.Conversion;
import dev.loam.engine.value.StringValue;
import dev.loam.engine.value.Type;
import dev.loam.engine.value.Value;
import dev.loam.engine.value.ValueException;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** The arguments of one block, read in the forms that need no evaluation context. A mistake is reported and gives nothing. */
record Arguments(Body.Content content, Diagnostics diagnostics) {
    /** The block in which a provider's argument may have the name of a meta-argument. */
    static final String ESCAPE = "_";

    static Arguments of(Body body, BodySchema schema, Diagnostics diagnostics) {
        return new Arguments(body.content(schema, diagnostics), diagnostics);
    }

    static Arguments someOf(Body body, BodySchema schema, Diagnostics diagnostics) {
        return new Arguments(body.partialContent(schema, diagnostics), diagnostics);
    }

    Optional<Expression> expression(String name) {
        return content.expression(name);
    }

    List<Body.Block> blocks(String type) {
        return content.blocks(type);
    }

    Optional<Body.Block> atMostOne(String type) {
        List<Body.Block> blocks = blocks(type);
        blocks.stream()
                .skip(1)
                .forEach(extra -> diagnostics.error(
                        extra.header(),
                        "Duplicate " + type + " block",
                        "Only one is allowed here, and there is one at "
                                + blocks.getFirst().header() + "."));
        return blocks.stream().findFirst();
    }

    /** What is left for a provider's schema or a module's variables. */
    Body rest() {
        return atMostOne(ESCAPE)
                .<Body>map(escape -> new MergedBody(content.rest(), escape.body()))
                .orElse(content.rest());
    }

    void refuse(String summary, String detail, String... names) {
        for (String name : names) {
            String sentence = "\"" + name + "\" " + detail;
            Optional.ofNullable(content.attributes().get(name))
                    .ifPresent(given -> diagnostics.error(given.nameRange(), summary, sentence));
            blocks(name).forEach(block -> diagnostics.error(block.header(), summary, sentence));
        }
    }

    void refuseReserved(String... names) {
        refuse(
                "Reserved name",
                "is reserved here. To pass something of that name on, write it inside a block of the type \"_\".",
                names);
    }

    boolean flag(String name, boolean otherwise) {
        return constant(name, Type.BOOL).map(value -> value == BoolValue.TRUE).orElse(otherwise);
    }

    Optional<String> text(String name) {
        return constant(name, Type.STRING).map(value -> ((StringValue) value).text());
    }

    Optional<String> deprecation() {
        Optional<String> message = text("deprecated");
        if (message.filter(String::isBlank).isPresent()) {
            diagnostics.error(
                    expression("deprecated").orElseThrow().range(),
                    "Invalid deprecation message",
                    "The message must say what to use instead; it cannot be empty.");
        }
        return message;
    }

    private Optional<Value> constant(String name, Type type) {
        return expression(name)
                .flatMap(expression -> attempt(diagnostics, () -> {
                    Value value = convert(Evaluator.constant(expression), type, name, expression);
                    if (value.isNull()) {
                        throw Diagnostic.error(
                                        expression.range(), "Invalid value for " + name, "The value cannot be null.")
                                .exception();
                    }
                    return value;
                }));
    }

    static Value convert(Value value, Type type, String name, Expression source) {
        try {
            return Conversion.convert(value, type);
        } catch (ValueException failure) {
            throw Diagnostic.error(
                            source.range(),
                            "Invalid value for " + name,
                            "The value does not fit: " + failure.describe() + ".")
                    .exception();
        }
    }

    /** One of a few bare words; the first if the argument is not set. */
    String keyword(String name, String... choices) {
        Optional<Expression> given = expression(name);
        if (given.isEmpty()) {
            return choices[0];
        }
        Optional<String> word = Expressions.asKeyword(unquoted(given.get())).filter(List.of(choices)::contains);
        if (word.isEmpty()) {
            diagnostics.error(
                    given.get().range(),
                    "Invalid \"" + name + "\" keyword",
                    "Write " + String.join(" or ", choices) + ".");
        }
        return word.orElse(choices[0]);
    }

    List<Expression> list(String name) {
        return expression(name)
                .map(given -> Expressions.asList(given).orElseGet(() -> {
                    diagnostics.error(
                            given.range(),
                            "Invalid expression",
                            "\"" + name + "\" needs a list written out in brackets.");
                    return List.of();
                }))
                .orElse(List.of());
    }

    List<Expression.Traversal> traversals(String name) {
        return list(name).stream()
                .flatMap(element -> traversal(unquoted(element)).stream())
                .toList();
    }

    Optional<Expression.Traversal> traversal(Expression expression) {
        Optional<Expression.Traversal> traversal = Expressions.asTraversal(expression);
        if (traversal.isEmpty()) {
            diagnostics.error(
                    expression.range(),
                    "Invalid expression",
                    "A single reference is required here: names joined by dots, with constant indexes only.");
        }
        return traversal;
    }

    /** Before Terraform 0.12, references and keywords were written in quotes. */
    Expression unquoted(Expression expression) {
        Optional<Expression.Traversal> inner = quotedText(expression)
                .flatMap(text -> attempt(
                        new Diagnostics(),
                        () -> Hcl.parseExpression(
                                new SourceFile(expression.range().file().name(), text))))
                .flatMap(Expressions::asTraversal);
        if (inner.isEmpty()) {
            return expression;
        }
        diagnostics.add(Diagnostic.warning(
                expression.range(), "Quoted references are deprecated", "Remove the quotes around it."));
        return new Expression.Traversal(inner.get().root(), inner.get().steps(), expression.range());
    }

    static Optional<String> quotedText(Expression expression) {
        return switch (expression) {
            case Expression.Literal literal
            when literal.value() instanceof StringValue(String text) -> Optional.of(text);
            case Expression.Template template
            when template.parts().size() == 1 -> quotedText(template.parts().getFirst());
            default -> Optional.empty();
        };
    }

    static <T> Optional<T> attempt(Diagnostics diagnostics, Supplier<T> step) {
        try {
            return Optional.of(step.get());
        } catch (DiagnosticException failure) {
            diagnostics.addAll(failure.diagnostics());
            return Optional.empty();
        }
    }

    /** Gives a place to the errors that have none. */
    static <T> Optional<T> attemptAt(SourceRange place, Diagnostics diagnostics, Supplier<T> step) {
        Diagnostics own = new Diagnostics();
        Optional<T> result = attempt(own, step);
        own.toList().forEach(diagnostic -> diagnostics.add(diagnostic.at(place)));
        return result;
    }
}
