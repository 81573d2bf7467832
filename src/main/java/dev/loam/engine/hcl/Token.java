package dev.loam.engine.hcl;

import org.jspecify.annotations.Nullable;

enum Token {
    NAME,
    NUMBER,
    QUOTE,
    /** From {@code <<} through the end of that line. */
    HEREDOC,
    NEWLINE,
    END,
    OPEN_BRACE,
    CLOSE_BRACE,
    /** A closing brace with a strip marker. */
    STRIP_BRACE,
    OPEN_BRACKET,
    CLOSE_BRACKET,
    OPEN_PARENTHESIS,
    CLOSE_PARENTHESIS,
    COMMA,
    DOT,
    ELLIPSIS,
    COLON,
    DOUBLE_COLON,
    QUESTION,
    ASSIGN,
    ARROW,
    BANG,
    OR(Operator.OR),
    AND(Operator.AND),
    EQUAL(Operator.EQUAL),
    NOT_EQUAL(Operator.NOT_EQUAL),
    LESS(Operator.LESS),
    LESS_OR_EQUAL(Operator.LESS_OR_EQUAL),
    GREATER(Operator.GREATER),
    GREATER_OR_EQUAL(Operator.GREATER_OR_EQUAL),
    PLUS(Operator.ADD),
    MINUS(Operator.SUBTRACT),
    STAR(Operator.MULTIPLY),
    SLASH(Operator.DIVIDE),
    PERCENT(Operator.MODULO);

    final @Nullable Operator operator;

    Token() {
        this.operator = null;
    }

    Token(Operator operator) {
        this.operator = operator;
    }
}
