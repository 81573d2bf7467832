package dev.loam.engine.hcl;

import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.DiagnosticException;
import dev.loam.engine.diagnostic.SourceRange;
import dev.loam.engine.diagnostic.Suggestion;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

/** Cuts a template into text, interpolations and directives, and applies its strip markers. */
final class TemplateScanner {
    sealed interface Piece {
        SourceRange range();
    }

    /** Outside quotes it is at most one line, which is as far as a strip marker reaches. */
    record Chunk(String text, SourceRange range) implements Piece {
        Chunk with(String other) {
            return new Chunk(other, range);
        }
    }

    record Interpolation(Expression expression, SourceRange range) implements Piece {}

    record If(Expression condition, SourceRange range) implements Piece {}

    record For(Expression.Iteration iteration, SourceRange range) implements Piece {}

    /** {@code else}, {@code endif} or {@code endfor}. */
    record Closer(String keyword, SourceRange range) implements Piece {}

    private final Lexer lexer;
    private final ExpressionParser expressions;
    private final String source;
    private final List<Piece> pieces = new ArrayList<>();
    private int at;
    private boolean stripsNext;
    private boolean inHeredoc;

    /** In a bare template, tofu takes all that follows a carriage return without a line feed as text. */
    private boolean restIsText;

    TemplateScanner(Lexer lexer, ExpressionParser expressions) {
        this.lexer = lexer;
        this.expressions = expressions;
        this.source = lexer.text();
        this.at = lexer.position();
    }

    List<Piece> quoted() {
        int opening = at - 1;
        while (lexer.charAt(at) != '"') {
            if (at >= source.length() || source.charAt(at) == '\n' || source.charAt(at) == '\r') {
                throw lexer.error(
                        opening,
                        at,
                        "Unterminated template string",
                        "This string has no closing quote on its line. For several lines, use \\n or a heredoc.");
            }
            piece(true);
        }
        lexer.moveTo(at + 1);
        return pieces;
    }

    List<Piece> heredoc(String marker, SourceRange opening) {
        inHeredoc = true;
        while (at < source.length()) {
            int end = source.charAt(at - 1) == '\n' ? endOfMarkerLine(marker) : -1;
            if (end >= 0) {
                lexer.moveTo(end);
                return pieces;
            }
            piece(false);
        }
        throw Diagnostic.error(
                        opening,
                        "Unterminated template string",
                        "This heredoc needs a line that holds only " + marker + ", with a line break after it.")
                .exception();
    }

    List<Piece> bare() {
        while (at < source.length()) {
            piece(false);
        }
        lexer.moveTo(at);
        return pieces;
    }

    /** The offset of the line break after the marker, or -1 if this line holds anything else. */
    private int endOfMarkerLine(String marker) {
        int start = skipSpacesInLine(at);
        if (!source.startsWith(marker, start)) {
            return -1;
        }
        int end = skipSpacesInLine(start + marker.length());
        return lexer.newlineAt(end) > 0 ? end : -1;
    }

    private int skipSpacesInLine(int from) {
        int end = from;
        while (lexer.newlineAt(end) == 0 && Characters.isSpace(lexer.charAt(end))) {
            end++;
        }
        return end;
    }

    private void piece(boolean quoted) {
        if (opensSequence(at) && !restIsText) {
            sequence();
        } else {
            int start = at;
            String text = text(quoted);
            pieces.add(new Chunk(stripsNext ? Characters.stripLeading(text) : text, lexer.range(start, at)));
            stripsNext = false;
        }
    }

    private boolean opensSequence(int offset) {
        char first = source.charAt(offset);
        return (first == '$' || first == '%') && lexer.charAt(offset + 1) == '{';
    }

    private String text(boolean quoted) {
        StringBuilder text = new StringBuilder();
        while (at < source.length() && (restIsText || !opensSequence(at))) {
            char character = source.charAt(at);
            if (quoted && (character == '"' || character == '\n' || character == '\r')) {
                break;
            }
            if (quoted && character == '\\') {
                text.appendCodePoint(escape());
            } else if (character == lexer.charAt(at + 1) && at + 1 < source.length() && opensSequence(at + 1)) {
                text.append(character).append('{');
                at += 3;
            } else if (character == Characters.UNDECODABLE
                    && (at == 0 || !Character.isHighSurrogate(source.charAt(at - 1)))) {
                throw Characters.undecodable(lexer.range(at, at + 1)).exception();
            } else {
                if (character == '\r' && lexer.newlineAt(at) == 0) {
                    if (inHeredoc) {
                        throw Characters.unexpected(character, lexer.range(at, at + 1))
                                .exception();
                    }
                    restIsText = true;
                }
                text.append(character);
                at++;
                if (character == '\n') {
                    break;
                }
            }
        }
        return text.toString();
    }

    private int escape() {
        int start = at;
        char selector = lexer.charAt(at + 1);
        at += 2;
        return switch (selector) {
            case 'n' -> '\n';
            case 'r' -> '\r';
            case 't' -> '\t';
            case '"', '\\' -> selector;
            case 'u' -> codePoint(start, 4);
            case 'U' -> codePoint(start, 8);
            case '$', '%' -> throw badEscape(start, "To keep ${ or %{ as text, write $${ or %%{.");
            default -> throw badEscape(start, "This is not an escape. For a backslash, write two.");
        };
    }

    private int codePoint(int start, int digits) {
        int end = at + digits;
        for (; at < end; at++) {
            if (!HexFormat.isHexDigit(lexer.charAt(at))) {
                throw badEscape(start, "This escape needs " + digits + " hexadecimal digits.");
            }
        }
        int point = HexFormat.fromHexDigits(source, end - digits, end);
        if (!Character.isValidCodePoint(point) || Character.getType(point) == Character.SURROGATE) {
            throw badEscape(start, "No Unicode character has this number.");
        }
        return point;
    }

    private DiagnosticException badEscape(int start, String detail) {
        return lexer.error(start, at, "Invalid escape sequence", detail);
    }

    private void sequence() {
        int start = at;
        boolean stripsPrevious = lexer.charAt(at + 2) == '~';
        if (stripsPrevious && !pieces.isEmpty() && pieces.getLast() instanceof Chunk previous) {
            pieces.set(pieces.size() - 1, previous.with(Characters.stripTrailing(previous.text())));
        }
        lexer.moveTo(at + (stripsPrevious ? 3 : 2));
        boolean outer = lexer.seeNewlines(false);
        pieces.add(
                source.charAt(start) == '$'
                        ? new Interpolation(expressions.expression(), close(start))
                        : directive(start));
        lexer.seeNewlines(outer);
        at = lexer.position();
    }

    private Piece directive(int start) {
        SourceRange place = lexer.nextRange();
        String keywords = "A directive starts with if, else, endif, for or endfor. To keep %{ as text, write %%{.";
        String keyword = lexer.expectName("Invalid template directive", keywords);
        return switch (keyword) {
            case "if" -> new If(expressions.expression(), close(start));
            case "for" -> new For(expressions.iteration(), close(start));
            case "else", "endif", "endfor" -> new Closer(keyword, close(start));
            default ->
                throw Diagnostic.error(
                                place,
                                "Invalid template control keyword",
                                keywords
                                        + Suggestion.didYouMean(
                                                keyword, List.of("if", "else", "endif", "for", "endfor")))
                        .exception();
        };
    }

    private SourceRange close(int start) {
        stripsNext = lexer.accept(Token.STRIP_BRACE);
        if (!stripsNext) {
            lexer.expectClosing(
                    Token.CLOSE_BRACE,
                    start + 1,
                    "Extra characters in template sequence",
                    "A closing brace should stand here. If this is meant for another language, such as a shell,"
                            + " write $${ or %%{ to keep it as text.");
        }
        return lexer.rangeFrom(start);
    }
}
