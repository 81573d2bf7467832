package dev.loam.engine.hcl;

import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.DiagnosticException;
import dev.loam.engine.diagnostic.SourceFile;
import dev.loam.engine.diagnostic.SourceRange;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** The arguments and blocks of a native file. After an error it goes on with the next item. */
final class BodyParser {
    private final Lexer lexer;
    private final ExpressionParser expressions;
    private final List<Diagnostic> errors = new ArrayList<>();

    /** Text was skipped, so braces that do not balance are no news. */
    private boolean skipped;

    private BodyParser(SourceFile file) {
        this.lexer = new Lexer(file);
        this.expressions = new ExpressionParser(lexer);
    }

    static Body parse(SourceFile file) {
        BodyParser parser = new BodyParser(file);
        parser.lexer.seeNewlines(true);
        Body body = parser.items(new SourceRange(file, 0, 0), 0);
        if (!parser.errors.isEmpty()) {
            throw new DiagnosticException(parser.errors);
        }
        return body;
    }

    /** Up to the end of the file, or through the brace that closes the block. */
    private Body items(SourceRange header, int depth) {
        Map<String, Body.Attribute> attributes = new LinkedHashMap<>();
        List<Body.Block> blocks = new ArrayList<>();
        while (errors.size() < Limits.ERRORS) {
            int start = lexer.position();
            try {
                if (lexer.peek() == Token.END) {
                    if (depth > 0 && !skipped) {
                        errors.add(Diagnostic.error(
                                header, "Unclosed configuration block", "The file ends before this block is closed."));
                        skipped = true;
                    }
                    break;
                }
                if ((depth > 0 || skipped) && lexer.accept(Token.CLOSE_BRACE)) {
                    if (depth > 0) {
                        break;
                    }
                } else if (!lexer.accept(Token.NEWLINE)) {
                    item(attributes, blocks, depth);
                }
            } catch (Limits.ExceededException limit) {
                throw limit;
            } catch (DiagnosticException failure) {
                errors.addAll(failure.diagnostics());
                skipped = true;
                lexer.resume(Recovery.nextItem(lexer.text(), start, lexer.position()), depth);
            }
        }
        return new NativeBody(attributes, blocks, header);
    }

    private void item(Map<String, Body.Attribute> attributes, List<Body.Block> blocks, int depth) {
        int start = lexer.nextStart();
        String name = lexer.expectName(
                "Argument or block definition required",
                lexer.peek() == Token.QUOTE
                        ? "The name of an argument or a block is written without quotes."
                        : "The name of an argument or a block should stand here.");
        SourceRange nameRange = lexer.rangeFrom(start);
        if (!lexer.accept(Token.ASSIGN)) {
            blocks.add(block(name, start, depth));
            endLine("Missing newline after block definition");
            return;
        }
        Body.Attribute earlier =
                attributes.putIfAbsent(name, new Body.Attribute(name, expressions.outermost(), nameRange));
        if (earlier != null) {
            errors.add(BodyErrors.repeated(earlier, nameRange));
        }
        endLine(lexer.peek() == Token.COMMA ? "Unexpected comma after argument" : "Missing newline after argument");
    }

    private void endLine(String summary) {
        if (lexer.peek() != Token.END && errors.size() < Limits.ERRORS) {
            lexer.expect(Token.NEWLINE, summary, "The line should end here: each argument and block has its own.");
        }
    }

    private Body.Block block(String type, int start, int depth) {
        List<String> labels = new ArrayList<>();
        while (lexer.peek() == Token.NAME || lexer.peek() == Token.QUOTE) {
            labels.add(lexer.peek() == Token.NAME ? lexer.take() : quotedLabel());
        }
        SourceRange header = lexer.rangeFrom(start);
        lexer.expect(
                Token.OPEN_BRACE,
                labels.isEmpty() ? "Argument or block definition required" : "Invalid block definition",
                labels.isEmpty()
                        ? "An argument needs an equals sign here, and a block an opening brace on the same line."
                        : "An opening brace must follow the labels of a block, on the same line.");
        lexer.descend();
        Body body = switch (lexer.peek()) {
            case NEWLINE, END, CLOSE_BRACE -> items(header, depth + 1);
            default -> singleLine(header);
        };
        lexer.ascend();
        return new Body.Block(type, List.copyOf(labels), body, header);
    }

    private String quotedLabel() {
        lexer.skip();
        String label = "";
        for (TemplateScanner.Piece piece : new TemplateScanner(lexer, expressions).quoted()) {
            if (!(piece instanceof TemplateScanner.Chunk chunk)) {
                throw Diagnostic.error(piece.range(), "Invalid string literal", "A block's label cannot be a template.")
                        .exception();
            }
            label = chunk.text();
        }
        return label;
    }

    private Body singleLine(SourceRange header) {
        String summary = "Invalid single-argument block definition";
        String detail = "A block on one line holds one argument and closes on that line."
                + " For anything more, start a new line after the opening brace.";
        SourceRange nameRange = lexer.nextRange();
        String name = lexer.expectName(summary, detail);
        lexer.expect(Token.ASSIGN, summary, detail);
        Body.Attribute attribute = new Body.Attribute(name, expressions.outermost(), nameRange);
        lexer.expect(Token.CLOSE_BRACE, summary, detail);
        return new NativeBody(Map.of(name, attribute), List.of(), header);
    }

    /** Brackets and quotes cannot be trusted after an error, so this goes by indentation. */
    private static final class Recovery {
        private static final Pattern ITEM = Pattern.compile("[\\w-]++(?:\\s*+=(?![=>])|[\\w\\s\"-]*+\\{)");

        static int nextItem(String text, int itemStart, int failedAt) {
            int itemIndent = indent(text, text.lastIndexOf('\n', itemStart - 1) + 1);
            int line = text.indexOf('\n', Math.max(itemStart, failedAt - 1)) + 1;
            while (line > 0) {
                int indent = indent(text, line);
                int following = text.indexOf('\n', line) + 1;
                boolean resumes = text.startsWith("}", line + indent)
                        ? indent < itemIndent
                        : indent <= itemIndent
                                && ITEM.matcher(text)
                                        .region(line + indent, following > 0 ? following : text.length())
                                        .lookingAt();
                if (resumes) {
                    return line;
                }
                line = following;
            }
            return text.length();
        }

        private static int indent(String text, int line) {
            int at = line;
            while (at < text.length() && (text.charAt(at) == ' ' || text.charAt(at) == '\t')) {
                at++;
            }
            return at - line;
        }
    }
}
