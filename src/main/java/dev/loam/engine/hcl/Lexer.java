package dev.loam.engine.hcl;

import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.DiagnosticException;
import dev.loam.engine.diagnostic.SourceFile;
import dev.loam.engine.diagnostic.SourceRange;
import dev.loam.engine.value.Meter;
import org.jspecify.annotations.Nullable;

/** Finds tokens on demand, one ahead of the parser, because templates are read by other rules from the same text. */
final class Lexer {
    private final String text;
    private final SourceRange place;

    /** The end of the last token taken. */
    private int position;

    private boolean seesNewlines;
    private int depth;
    private @Nullable Token next;
    private int nextStart;
    private int nextEnd;

    Lexer(SourceFile file) {
        this(file.text(), new SourceRange(file, 0, file.text().length()));
    }

    /** @param place where the text is written; if escapes make it longer there, every range is the whole place */
    Lexer(String text, SourceRange place) {
        this.text = text;
        this.place = place;
        this.position = text.startsWith("\uFEFF") ? 1 : 0;
    }

    String text() {
        return text;
    }

    int position() {
        return position;
    }

    void moveTo(int offset) {
        position = offset;
        next = null;
    }

    /** Gives the setting that it replaces, for the caller to put back. */
    boolean seeNewlines(boolean wanted) {
        boolean before = seesNewlines;
        if (before != wanted) {
            seesNewlines = wanted;
            next = null;
        }
        return before;
    }

    void descend() {
        if (++depth > Limits.NESTING_DEPTH) {
            throw Limits.tooDeep(range(position, position));
        }
    }

    void ascend() {
        depth--;
    }

    /** Goes on between the items of a body after an error. */
    void resume(int offset, int bodyDepth) {
        moveTo(offset);
        depth = bodyDepth;
        seesNewlines = true;
    }

    Token peek() {
        Token token = next;
        if (token == null) {
            nextStart = skipBlanks(position);
            token = scan(nextStart);
            next = token;
        }
        return token;
    }

    int nextStart() {
        peek();
        return nextStart;
    }

    SourceRange nextRange() {
        peek();
        return range(nextStart, nextEnd);
    }

    void skip() {
        peek();
        moveTo(nextEnd);
    }

    String take() {
        skip();
        return text.substring(nextStart, nextEnd);
    }

    boolean accept(Token wanted) {
        boolean found = peek() == wanted;
        if (found) {
            skip();
        }
        return found;
    }

    boolean acceptKeyword(String keyword) {
        return peek() == Token.NAME
                && nextEnd - nextStart == keyword.length()
                && text.startsWith(keyword, nextStart)
                && accept(Token.NAME);
    }

    void expect(Token wanted, String summary, String detail) {
        if (!accept(wanted)) {
            throw error(summary, detail);
        }
    }

    String expectName(String summary, String detail) {
        if (peek() != Token.NAME) {
            throw error(summary, detail);
        }
        return take();
    }

    /** If the text has ended, blames the opening bracket, since that is the place to look. */
    void expectClosing(Token wanted, int opening, String summary, String detail) {
        if (peek() == Token.END) {
            throw error(opening, opening + 1, "Unclosed bracket", "The text ends before this is closed.");
        }
        expect(wanted, summary, detail);
    }

    /** Blames the next token. */
    DiagnosticException error(String summary, String detail) {
        return Diagnostic.error(nextRange(), summary, detail).exception();
    }

    DiagnosticException error(int start, int end, String summary, String detail) {
        return Diagnostic.error(range(start, end), summary, detail).exception();
    }

    /** From the offset through the last token taken. */
    SourceRange rangeFrom(int start) {
        return range(start, position);
    }

    SourceRange range(int start, int end) {
        Meter.spend(Limits.SYNTAX_NODE);
        if (place.end() - place.start() != text.length()) {
            return place;
        }
        return new SourceRange(place.file(), place.start() + start, place.start() + Math.min(end, text.length()));
    }

    /** Zero past the end. */
    char charAt(int offset) {
        return offset < text.length() ? text.charAt(offset) : 0;
    }

    /** The length of the line ending at the offset, or zero. */
    int newlineAt(int offset) {
        char first = charAt(offset);
        return first == '\n' ? 1 : first == '\r' && charAt(offset + 1) == '\n' ? 2 : 0;
    }

    private int skipBlanks(int from) {
        int at = from;
        while (true) {
            char first = charAt(at);
            if (first == ' ' || first == '\t') {
                at++;
            } else if (first == '#' || (first == '/' && charAt(at + 1) == '/')) {
                int end = text.indexOf('\n', at);
                at = end < 0 ? text.length() : end;
            } else if (first == '/' && charAt(at + 1) == '*') {
                int end = text.indexOf("*/", at + 2);
                if (end < 0) {
                    throw error(at, at + 2, "Unterminated comment", "No */ closes this comment.");
                }
                at = end + 2;
            } else if (!seesNewlines && newlineAt(at) > 0) {
                at += newlineAt(at);
            } else {
                return at;
            }
        }
    }

    private Token scan(int at) {
        if (at >= text.length()) {
            return found(Token.END, 0);
        }
        char second = charAt(at + 1);
        return switch (text.charAt(at)) {
            case '\n' -> found(Token.NEWLINE, 1);
            case '\r' -> pair(second == '\n', Token.NEWLINE);
            case '"' -> found(Token.QUOTE, 1);
            case '{' -> found(Token.OPEN_BRACE, 1);
            case '}' -> found(Token.CLOSE_BRACE, 1);
            case '~' -> pair(second == '}', Token.STRIP_BRACE);
            case '[' -> found(Token.OPEN_BRACKET, 1);
            case ']' -> found(Token.CLOSE_BRACKET, 1);
            case '(' -> found(Token.OPEN_PARENTHESIS, 1);
            case ')' -> found(Token.CLOSE_PARENTHESIS, 1);
            case ',' -> found(Token.COMMA, 1);
            case '?' -> found(Token.QUESTION, 1);
            case '+' -> found(Token.PLUS, 1);
            case '-' -> found(Token.MINUS, 1);
            case '*' -> found(Token.STAR, 1);
            case '/' -> found(Token.SLASH, 1);
            case '%' -> found(Token.PERCENT, 1);
            case '&' -> pair(second == '&', Token.AND);
            case '|' -> pair(second == '|', Token.OR);
            case '.' -> text.startsWith("...", at) ? found(Token.ELLIPSIS, 3) : found(Token.DOT, 1);
            case ':' -> second == ':' ? found(Token.DOUBLE_COLON, 2) : found(Token.COLON, 1);
            case '!' -> second == '=' ? found(Token.NOT_EQUAL, 2) : found(Token.BANG, 1);
            case '>' -> second == '=' ? found(Token.GREATER_OR_EQUAL, 2) : found(Token.GREATER, 1);
            case '<' ->
                second == '<' ? heredoc(at) : second == '=' ? found(Token.LESS_OR_EQUAL, 2) : found(Token.LESS, 1);
            case '=' ->
                second == '=' ? found(Token.EQUAL, 2) : second == '>' ? found(Token.ARROW, 2) : found(Token.ASSIGN, 1);
            default -> Characters.isDigit(text.charAt(at)) ? number(at) : name(at);
        };
    }

    private Token found(Token token, int length) {
        nextEnd = nextStart + length;
        return token;
    }

    private Token pair(boolean complete, Token token) {
        if (!complete) {
            throw unexpectedCharacter();
        }
        return found(token, 2);
    }

    private Token name(int start) {
        int end = Characters.endOfName(text, start);
        if (end == start) {
            throw unexpectedCharacter();
        }
        return found(Token.NAME, end - start);
    }

    /** Takes any run of digits, dots and exponents but a final dot, so that {@code 1.2.3} is one bad number. */
    private Token number(int start) {
        int end = start;
        for (int at = start; ; at++) {
            char character = charAt(at);
            if (character == 'e' || character == 'E') {
                at += charAt(at + 1) == '+' || charAt(at + 1) == '-' ? 2 : 1;
            }
            if (Characters.isDigit(charAt(at))) {
                end = at + 1;
            } else if (character != '.') {
                return found(Token.NUMBER, end - start);
            }
        }
    }

    private Token heredoc(int start) {
        int marker = start + (charAt(start + 2) == '-' ? 3 : 2);
        int end = Characters.endOfName(text, marker);
        if (end == marker || newlineAt(end) == 0) {
            throw error(
                    start,
                    end,
                    "Invalid heredoc",
                    "A heredoc starts with << or <<- and a name. Nothing may follow on that line, not even a space.");
        }
        return found(Token.HEREDOC, end + newlineAt(end) - start);
    }

    private DiagnosticException unexpectedCharacter() {
        int point = text.codePointAt(nextStart);
        return Characters.unexpected(point, range(nextStart, nextStart + Character.charCount(point)))
                .exception();
    }
}
