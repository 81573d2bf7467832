package dev.loam.engine.hcl;

import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.DiagnosticException;
import dev.loam.engine.diagnostic.SourceRange;
import dev.loam.engine.hcl.TemplateScanner.Chunk;
import dev.loam.engine.hcl.TemplateScanner.Closer;
import dev.loam.engine.hcl.TemplateScanner.Piece;
import dev.loam.engine.value.Value;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Builds the tree of a template from its pieces. */
final class TemplateParser {
    private final Lexer lexer;
    private final List<Piece> pieces;
    private int next;

    private TemplateParser(Lexer lexer, List<Piece> pieces) {
        this.lexer = lexer;
        this.pieces = pieces;
    }

    static Expression quoted(Lexer lexer, ExpressionParser expressions) {
        int start = lexer.nextStart();
        lexer.skip();
        return build(lexer, new TemplateScanner(lexer, expressions).quoted(), start);
    }

    static Expression heredoc(Lexer lexer, ExpressionParser expressions) {
        int start = lexer.nextStart();
        String opening = lexer.take().stripTrailing();
        boolean indented = opening.startsWith("<<-");
        List<Piece> pieces = new TemplateScanner(lexer, expressions)
                .heredoc(opening.substring(indented ? 3 : 2), lexer.range(start, start + opening.length()));
        if (indented) {
            removeIndent(pieces);
        }
        return build(lexer, pieces, start);
    }

    static Expression bare(Lexer lexer, ExpressionParser expressions) {
        return build(lexer, new TemplateScanner(lexer, expressions).bare(), 0);
    }

    /** Blank lines neither count nor change. Nor does a line that a strip marker has joined to the one before. */
    private static void removeIndent(List<Piece> pieces) {
        Map<Integer, Chunk> lineStarts = new HashMap<>();
        int indent = Integer.MAX_VALUE;
        boolean startsLine = true;
        for (int at = 0; at < pieces.size(); at++) {
            if (pieces.get(at) instanceof Chunk chunk) {
                boolean endsLine = chunk.text().endsWith("\n");
                int spaces = Characters.leadingSpaces(chunk.text());
                if (startsLine && !(endsLine && spaces == chunk.text().length())) {
                    indent = Math.min(indent, spaces);
                    lineStarts.put(at, chunk);
                }
                startsLine = endsLine;
            } else if (startsLine) {
                return;
            }
        }
        for (Map.Entry<Integer, Chunk> line : lineStarts.entrySet()) {
            pieces.set(
                    line.getKey(), line.getValue().with(line.getValue().text().substring(indent)));
        }
    }

    private static Expression build(Lexer lexer, List<Piece> pieces, int start) {
        SourceRange range = lexer.rangeFrom(start);
        if (pieces.size() == 1 && pieces.getFirst() instanceof TemplateScanner.Interpolation only) {
            return new Expression.Parenthesized(only.expression(), range);
        }
        TemplateParser parser = new TemplateParser(lexer, pieces);
        Expression template = parser.untilCloser(range);
        if (parser.next < pieces.size() && pieces.get(parser.next) instanceof Closer stray) {
            throw unexpected(stray, "No open directive matches it.");
        }
        return template;
    }

    private Expression untilCloser(SourceRange range) {
        int first = next;
        String leading = joinChunks();
        if (atCloser()) {
            return new Expression.Literal(Value.of(leading), range);
        }
        next = first;
        List<Expression> parts = new ArrayList<>();
        lexer.descend();
        while (!atCloser()) {
            parts.add(part());
        }
        lexer.ascend();
        return new Expression.Template(List.copyOf(parts), range);
    }

    private boolean atCloser() {
        return next == pieces.size() || pieces.get(next) instanceof Closer;
    }

    private String joinChunks() {
        StringBuilder text = new StringBuilder();
        for (; next < pieces.size() && pieces.get(next) instanceof Chunk chunk; next++) {
            text.append(chunk.text());
        }
        return text.toString();
    }

    private Expression part() {
        return switch (pieces.get(next++)) {
            case Chunk chunk -> new Expression.Literal(Value.of(chunk.text() + joinChunks()), since(chunk));
            case TemplateScanner.Interpolation interpolation -> interpolation.expression();
            case TemplateScanner.If opening -> conditional(opening);
            case TemplateScanner.For opening -> {
                Expression body = untilCloser(opening.range());
                close(opening, "endfor");
                yield new Expression.TemplateFor(opening.iteration(), body, since(opening));
            }
            case Closer closer -> throw new IllegalStateException(closer.keyword());
        };
    }

    private Expression conditional(TemplateScanner.If opening) {
        Expression whenTrue = untilCloser(opening.range());
        Expression whenFalse = new Expression.Literal(Value.of(""), opening.range());
        if (next < pieces.size()
                && pieces.get(next) instanceof Closer closer
                && closer.keyword().equals("else")) {
            next++;
            whenFalse = untilCloser(closer.range());
        }
        close(opening, "endif");
        return new Expression.Conditional(opening.condition(), whenTrue, whenFalse, since(opening));
    }

    private void close(Piece opening, String keyword) {
        if (next == pieces.size()) {
            throw Diagnostic.error(
                            opening.range(), "Unexpected end of template", "This directive has no " + keyword + ".")
                    .exception();
        }
        if (pieces.get(next++) instanceof Closer closer && !closer.keyword().equals(keyword)) {
            throw unexpected(closer, "The directive on line " + opening.range().line() + " needs " + keyword + ".");
        }
    }

    private SourceRange since(Piece first) {
        return first.range().through(pieces.get(next - 1).range());
    }

    private static DiagnosticException unexpected(Closer closer, String detail) {
        return Diagnostic.error(closer.range(), "Unexpected " + closer.keyword() + " directive", detail)
                .exception();
    }
}
