package dev.loam.engine.hcl;

import dev.loam.engine.diagnostic.SourceRange;
import dev.loam.engine.hcl.Expression.Step;
import dev.loam.engine.value.BoolValue;
import dev.loam.engine.value.NumberValue;
import dev.loam.engine.value.Value;
import dev.loam.engine.value.ValueException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Operators, terms and the steps after them. It throws at the first error. */
final class ExpressionParser {
    private final Lexer lexer;
    private final CollectionParser collections;

    ExpressionParser(Lexer lexer) {
        this.lexer = lexer;
        this.collections = new CollectionParser(lexer, this);
    }

    /** An expression that is part of no other. */
    Expression outermost() {
        int start = lexer.nextStart();
        return withinDepth(expression(), start);
    }

    /** All of the text, as one expression. */
    Expression whole() {
        Expression expression = outermost();
        lexer.expect(Token.END, "Extra characters after expression", "The expression ends before this.");
        return expression;
    }

    /** All of the text, as a template without quotes. */
    Expression wholeTemplate() {
        return withinDepth(TemplateParser.bare(lexer, this), 0);
    }

    /** A loop in the parser can deepen the tree too, as in {@code a[i][j]}. Short text cannot be deep. */
    private Expression withinDepth(Expression expression, int start) {
        if (lexer.position() - start > Limits.NESTING_DEPTH) {
            checkDepth(expression, 1);
        }
        return expression;
    }

    private static void checkDepth(Expression expression, int depth) {
        if (depth > Limits.NESTING_DEPTH) {
            throw Limits.tooDeep(expression.range());
        }
        for (Expression child : Subexpressions.of(expression)) {
            checkDepth(child, depth + 1);
        }
    }

    Expression expression() {
        lexer.descend();
        int start = lexer.nextStart();
        Expression result = operation(0);
        if (lexer.accept(Token.QUESTION)) {
            Expression whenTrue = expression();
            lexer.expect(
                    Token.COLON,
                    "Missing false expression in conditional",
                    "A conditional needs a colon and a second result. To spread it over lines, put it in parentheses.");
            Expression whenFalse = expression();
            result = new Expression.Conditional(result, whenTrue, whenFalse, lexer.rangeFrom(start));
        }
        lexer.ascend();
        return result;
    }

    /** Takes the operators that bind more tightly than the given precedence. */
    private Expression operation(int above) {
        int start = lexer.nextStart();
        Expression first = operand();
        Operator operator = lexer.peek().operator;
        if (operator == null || operator.precedence() <= above) {
            return first;
        }
        List<Expression.Operation.Operand> rest = new ArrayList<>();
        lexer.descend();
        while (operator != null && operator.precedence() > above) {
            lexer.skip();
            rest.add(new Expression.Operation.Operand(operator, operation(operator.precedence())));
            operator = lexer.peek().operator;
        }
        lexer.ascend();
        return new Expression.Operation(first, List.copyOf(rest), lexer.rangeFrom(start));
    }

    private Expression operand() {
        int start = lexer.nextStart();
        Token sign = lexer.peek();
        if (sign != Token.MINUS && sign != Token.BANG) {
            return suffixes(term(start), start);
        }
        lexer.skip();
        lexer.descend();
        Expression operand = operand();
        lexer.ascend();
        return sign == Token.MINUS
                ? new Expression.Negation(operand, lexer.rangeFrom(start))
                : new Expression.Not(operand, lexer.rangeFrom(start));
    }

    private Expression term(int start) {
        return switch (lexer.peek()) {
            case NAME -> named(start);
            case NUMBER -> new Expression.Literal(number(), lexer.rangeFrom(start));
            case QUOTE -> TemplateParser.quoted(lexer, this);
            case HEREDOC -> TemplateParser.heredoc(lexer, this);
            case OPEN_BRACKET -> collections.tuple(start);
            case OPEN_BRACE -> collections.object(start);
            case OPEN_PARENTHESIS -> parenthesized(start);
            case END -> throw lexer.error("Missing expression", "The text ends where an expression should start.");
            case NEWLINE ->
                throw lexer.error(
                        "Invalid expression",
                        "The line ends where an expression should start. To spread one over lines, put it in parentheses.");
            default -> throw lexer.error("Invalid expression", "An expression should start here.");
        };
    }

    private Expression parenthesized(int start) {
        lexer.skip();
        boolean outer = lexer.seeNewlines(false);
        Expression inner = expression();
        lexer.expectClosing(
                Token.CLOSE_PARENTHESIS, start, "Unbalanced parentheses", "A closing parenthesis should stand here.");
        lexer.seeNewlines(outer);
        return new Expression.Parenthesized(inner, lexer.rangeFrom(start));
    }

    private NumberValue number() {
        int start = lexer.nextStart();
        try {
            return NumberValue.parse(lexer.take());
        } catch (ValueException failure) {
            throw lexer.error(
                    start, lexer.position(), "Invalid number literal", "This is not a number, or it is out of range.");
        }
    }

    private Expression named(int start) {
        String name = lexer.take();
        if (lexer.peek() == Token.OPEN_PARENTHESIS || lexer.peek() == Token.DOUBLE_COLON) {
            return call(name, start);
        }
        SourceRange range = lexer.rangeFrom(start);
        return switch (name) {
            case "true" -> new Expression.Literal(BoolValue.TRUE, range);
            case "false" -> new Expression.Literal(BoolValue.FALSE, range);
            case "null" -> new Expression.Literal(Value.NULL, range);
            default -> new Expression.Traversal(name, List.of(), range);
        };
    }

    private Expression call(String firstName, int start) {
        StringBuilder name = new StringBuilder(firstName);
        while (lexer.accept(Token.DOUBLE_COLON)) {
            name.append("::").append(lexer.expectName("Missing function name", "A name must follow the two colons."));
        }
        int opening = lexer.nextStart();
        lexer.expect(Token.OPEN_PARENTHESIS, "Missing open parenthesis", "Arguments must follow a function's name.");
        boolean outer = lexer.seeNewlines(false);
        List<Expression> arguments = new ArrayList<>();
        boolean expands = false;
        while (lexer.peek() != Token.CLOSE_PARENTHESIS && lexer.peek() != Token.END) {
            arguments.add(expression());
            expands = lexer.accept(Token.ELLIPSIS);
            if (expands || !lexer.accept(Token.COMMA)) {
                break;
            }
        }
        lexer.expectClosing(
                Token.CLOSE_PARENTHESIS,
                opening,
                expands ? "Missing closing parenthesis" : "Missing argument separator",
                expands
                        ? "Only the last argument can be expanded with three dots."
                        : "A comma or a closing parenthesis should stand here.");
        lexer.seeNewlines(outer);
        return new Expression.Call(name.toString(), List.copyOf(arguments), expands, lexer.rangeFrom(start));
    }

    private Expression suffixes(Expression term, int start) {
        if (lexer.peek() != Token.DOT && lexer.peek() != Token.OPEN_BRACKET) {
            return term;
        }
        Expression result = term;
        List<Step> steps = new ArrayList<>();
        while (true) {
            int at = lexer.nextStart();
            if (lexer.accept(Token.DOT)) {
                if (lexer.accept(Token.STAR)) {
                    Expression each = attributeSplat(at);
                    result = new Expression.Splat(drain(result, steps), each, lexer.rangeFrom(start));
                } else {
                    steps.add(dottedStep(at));
                }
            } else if (lexer.accept(Token.OPEN_BRACKET)) {
                if (lexer.accept(Token.STAR)) {
                    Expression each = fullSplat(at);
                    return new Expression.Splat(drain(result, steps), each, lexer.rangeFrom(start));
                }
                Expression key = key(at);
                if (key instanceof Expression.Literal literal) {
                    steps.add(new Step.Key(literal.value(), lexer.rangeFrom(at)));
                } else {
                    result = new Expression.Index(drain(result, steps), key, lexer.rangeFrom(start));
                }
            } else {
                return drain(result, steps);
            }
        }
    }

    private Expression key(int opening) {
        boolean outer = lexer.seeNewlines(false);
        Expression key = expression();
        lexer.expectClosing(
                Token.CLOSE_BRACKET, opening, "Missing close bracket on index", "A closing bracket should stand here.");
        lexer.seeNewlines(outer);
        return key;
    }

    private Step dottedStep(int dot) {
        if (lexer.peek() != Token.NUMBER) {
            String name = lexer.expectName("Invalid attribute name", "The name of an attribute must follow the dot.");
            return new Step.Attribute(name, lexer.rangeFrom(dot));
        }
        int digits = lexer.nextStart();
        NumberValue index = number();
        if (lexer.text().indexOf('.', digits, lexer.position()) >= 0) {
            throw lexer.error(
                    dot,
                    lexer.position(),
                    "Invalid legacy index syntax",
                    "Two indexes in a row need brackets, as in [0][1].");
        }
        return new Step.Key(index, lexer.rangeFrom(dot));
    }

    /** After {@code .*}, only the dotted steps apply to each element. */
    private Expression attributeSplat(int start) {
        Expression element = new Expression.SplatElement(lexer.rangeFrom(start));
        List<Step> steps = new ArrayList<>();
        while (lexer.peek() == Token.DOT) {
            int dot = lexer.nextStart();
            lexer.skip();
            if (lexer.peek() == Token.STAR) {
                throw lexer.error("Nested splat expression not allowed", "Write [*] to use one splat inside another.");
            }
            steps.add(dottedStep(dot));
        }
        return drain(element, steps);
    }

    private Expression fullSplat(int start) {
        lexer.expectClosing(
                Token.CLOSE_BRACKET, start, "Missing close bracket on splat index", "A splat is written [*].");
        lexer.descend();
        Expression each = suffixes(new Expression.SplatElement(lexer.rangeFrom(start)), start);
        lexer.ascend();
        return each;
    }

    /** Moves the pending steps onto the expression that they follow. */
    private static Expression drain(Expression source, List<Step> pending) {
        if (pending.isEmpty()) {
            return source;
        }
        List<Step> steps = List.copyOf(pending);
        pending.clear();
        SourceRange range = source.range().through(steps.getLast().range());
        return source instanceof Expression.Traversal name
                ? new Expression.Traversal(name.root(), steps, range)
                : new Expression.Access(source, steps, range);
    }

    /** What follows the keyword {@code for}, in a collection or a template. */
    Expression.Iteration iteration() {
        String summary = "Invalid 'for' expression";
        String first = lexer.expectName(summary, "The name of a variable must follow 'for'.");
        Optional<String> second = lexer.accept(Token.COMMA)
                ? Optional.of(lexer.expectName(summary, "The name of a second variable must follow the comma."))
                : Optional.empty();
        if (!lexer.acceptKeyword("in")) {
            throw lexer.error(summary, "The keyword 'in' must follow the names of the variables.");
        }
        return new Expression.Iteration(
                second.isPresent() ? Optional.of(first) : Optional.empty(), second.orElse(first), expression());
    }
}
