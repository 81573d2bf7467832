package dev.loam.engine.hcl;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Tuples, objects and the {@code for} expressions that make them. */
final class CollectionParser {
    private static final String INVALID_FOR = "Invalid 'for' expression";

    private final Lexer lexer;
    private final ExpressionParser expressions;

    CollectionParser(Lexer lexer, ExpressionParser expressions) {
        this.lexer = lexer;
        this.expressions = expressions;
    }

    Expression tuple(int start) {
        lexer.skip();
        boolean outer = lexer.seeNewlines(false);
        Expression result = lexer.acceptKeyword("for") ? loop(start, false) : elements(start);
        lexer.seeNewlines(outer);
        return result;
    }

    Expression object(int start) {
        lexer.skip();
        boolean outer = lexer.seeNewlines(false);
        Expression result = lexer.acceptKeyword("for") ? loop(start, true) : items(start);
        lexer.seeNewlines(outer);
        return result;
    }

    private Expression elements(int start) {
        List<Expression> elements = new ArrayList<>();
        while (lexer.peek() != Token.CLOSE_BRACKET && lexer.peek() != Token.END) {
            elements.add(expressions.expression());
            if (!lexer.accept(Token.COMMA)) {
                break;
            }
        }
        lexer.expectClosing(
                Token.CLOSE_BRACKET,
                start,
                "Missing item separator",
                "A comma or a closing bracket should stand here.");
        return new Expression.TupleConstructor(List.copyOf(elements), lexer.rangeFrom(start));
    }

    private Expression items(int start) {
        lexer.seeNewlines(true);
        List<Expression.ObjectConstructor.Item> items = new ArrayList<>();
        while (lexer.peek() != Token.CLOSE_BRACE && lexer.peek() != Token.END) {
            if (lexer.accept(Token.NEWLINE)) {
                continue;
            }
            Expression key = key();
            if (!lexer.accept(Token.COLON)) {
                lexer.expect(
                        Token.ASSIGN,
                        "Missing key/value separator",
                        "An equals sign and a value must follow the key. A key with spaces needs quotes.");
            }
            items.add(new Expression.ObjectConstructor.Item(key, expressions.expression()));
            if (!lexer.accept(Token.COMMA) && !lexer.accept(Token.NEWLINE)) {
                break;
            }
        }
        lexer.expectClosing(
                Token.CLOSE_BRACE,
                start,
                "Missing attribute separator",
                "A new line, a comma or a closing brace should stand here.");
        return new Expression.ObjectConstructor(List.copyOf(items), false, lexer.rangeFrom(start));
    }

    private Expression key() {
        int start = lexer.nextStart();
        Expression key = expressions.expression();
        return Characters.endOfName(lexer.text(), start) == lexer.position()
                ? new Expression.BareKey(lexer.text().substring(start, lexer.position()), key.range())
                : key;
    }

    private Expression loop(int start, boolean makesObject) {
        Expression.Iteration iteration = expressions.iteration();
        lexer.expect(Token.COLON, INVALID_FOR, "A colon must follow the collection.");
        Expression value = expressions.expression();
        Optional<Expression> key = Optional.empty();
        if (makesObject) {
            lexer.expect(Token.ARROW, INVALID_FOR, "In braces it makes an object, and so needs key => value.");
            key = Optional.of(value);
            value = expressions.expression();
        } else if (lexer.peek() == Token.ARROW || lexer.peek() == Token.ELLIPSIS) {
            throw lexer.error(INVALID_FOR, "Keys and grouping are for objects. Use braces in place of the brackets.");
        }
        boolean groups = lexer.accept(Token.ELLIPSIS);
        Optional<Expression> filter =
                lexer.acceptKeyword("if") ? Optional.of(expressions.expression()) : Optional.empty();
        lexer.expectClosing(
                makesObject ? Token.CLOSE_BRACE : Token.CLOSE_BRACKET,
                start,
                INVALID_FOR,
                "The expression should be closed here.");
        return new Expression.For(iteration, key, value, groups, filter, lexer.rangeFrom(start));
    }
}
