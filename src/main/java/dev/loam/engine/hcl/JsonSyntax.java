package dev.loam.engine.hcl;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.DiagnosticException;
import dev.loam.engine.diagnostic.SourceFile;
import dev.loam.engine.diagnostic.SourceRange;
import dev.loam.engine.value.BoolValue;
import dev.loam.engine.value.Meter;
import dev.loam.engine.value.NumberValue;
import dev.loam.engine.value.Value;
import dev.loam.engine.value.ValueException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Reads a JSON file as one expression. {@link JsonBody} later finds the blocks in it. */
final class JsonSyntax {
    private static final JsonFactory FACTORY = JsonFactory.builder()
            .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNameLength(Limits.FILE_BYTES)
                    .build())
            .build();

    private final SourceFile file;
    private final JsonParser parser;

    private JsonSyntax(SourceFile file, JsonParser parser) {
        this.file = file;
        this.parser = parser;
    }

    static Body parse(SourceFile file) {
        try (JsonParser parser = FACTORY.createParser(file.text().toCharArray())) {
            return new JsonSyntax(file, parser).root();
        } catch (JsonProcessingException failure) {
            JsonLocation location = failure.getLocation();
            int at = Math.clamp(
                    location == null ? 0 : location.getCharOffset(),
                    0,
                    file.text().length());
            throw Diagnostic.error(new SourceRange(file, at, at), "Invalid JSON", explain(failure, file.text(), at))
                    .exception();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** Jackson quotes the offending word, which may be a secret, and gives advice that is meant for programmers. */
    private static String explain(JsonProcessingException failure, String text, int at) {
        if ((text.startsWith("}", at) || text.startsWith("]", at))
                && text.substring(0, at).stripTrailing().endsWith(",")) {
            return "JSON allows no comma before a closing bracket or brace.";
        }
        String message = failure.getOriginalMessage();
        if (message.startsWith("Unrecognized token") || message.startsWith("Non-standard token")) {
            return "The only bare words are true, false and null. Strings need double quotes.";
        }
        if (message.contains("comment")) {
            return "JSON has no comments. In a block, a property named \"//\" serves as one.";
        }
        return message.replaceFirst("(?s)( \\((for |start marker)|: enable |, from `).*", "") + ".";
    }

    /** The string's text, for reading as a template or as a bare expression. */
    static Lexer lexer(String text, SourceRange quoted) {
        return new Lexer(text, new SourceRange(quoted.file(), quoted.start() + 1, quoted.end() - 1));
    }

    private Body root() throws IOException {
        JsonToken first = parser.nextToken();
        if (first != JsonToken.START_OBJECT && first != JsonToken.START_ARRAY) {
            throw Diagnostic.error(
                            new SourceRange(file, 0, 0),
                            "Root value must be object",
                            "A JSON file must hold an object, or an array of objects.")
                    .exception();
        }
        Expression root = value(1);
        if (parser.nextToken() != null) {
            throw Diagnostic.error(token(1), "Extraneous data after value", "The file should end before this.")
                    .exception();
        }
        return new JsonBody(
                root,
                Set.of(),
                new SourceRange(file, root.range().start(), root.range().start() + 1));
    }

    private Expression value(int depth) throws IOException {
        Meter.spend(2 * Limits.SYNTAX_NODE);
        if (depth > Limits.NESTING_DEPTH) {
            throw Limits.tooDeep(token(1));
        }
        return switch (parser.currentToken()) {
            case START_OBJECT -> object(depth);
            case START_ARRAY -> array(depth);
            case VALUE_STRING -> string();
            case VALUE_TRUE -> new Expression.Literal(BoolValue.TRUE, token(4));
            case VALUE_FALSE -> new Expression.Literal(BoolValue.FALSE, token(5));
            case VALUE_NULL -> new Expression.Literal(Value.NULL, token(4));
            default -> number();
        };
    }

    private Expression object(int depth) throws IOException {
        SourceRange opening = token(1);
        List<Expression.ObjectConstructor.Item> items = new ArrayList<>();
        while (parser.nextToken() != JsonToken.END_OBJECT) {
            Expression key = string();
            parser.nextToken();
            items.add(new Expression.ObjectConstructor.Item(key, value(depth + 1)));
        }
        return new Expression.ObjectConstructor(List.copyOf(items), true, opening.through(token(1)));
    }

    private Expression array(int depth) throws IOException {
        SourceRange opening = token(1);
        List<Expression> elements = new ArrayList<>();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
            elements.add(value(depth + 1));
        }
        return new Expression.TupleConstructor(List.copyOf(elements), opening.through(token(1)));
    }

    private Expression number() throws IOException {
        SourceRange range = token(parser.getTextLength());
        try {
            return new Expression.Literal(NumberValue.parse(parser.getText()), range);
        } catch (ValueException failure) {
            throw Diagnostic.error(range, "Invalid JSON number", "This number is out of range.")
                    .exception();
        }
    }

    private Expression string() throws IOException {
        int start = token(1).start();
        String text = withoutLoneSurrogates(parser.getText());
        int end = start + 1;
        while (file.text().charAt(end) != '"') {
            end += file.text().charAt(end) == '\\' ? 2 : 1;
        }
        SourceRange range = new SourceRange(file, start, end + 1);
        return new Expression.JsonString(text, template(text, range), range);
    }

    private static Expression template(String text, SourceRange range) {
        if (text.indexOf('{') < 0 && !text.startsWith("\uFEFF")) {
            return new Expression.Literal(Value.of(text), range);
        }
        try {
            return new ExpressionParser(lexer(text, range)).wholeTemplate();
        } catch (DiagnosticException failure) {
            return new Expression.Malformed(failure.diagnostics(), range);
        }
    }

    private static String withoutLoneSurrogates(String text) {
        for (int at = 0; at < text.length(); at++) {
            if (Character.isSurrogate(text.charAt(at))) {
                return text.replaceAll("\\p{Cs}", "\uFFFD");
            }
        }
        return text;
    }

    private SourceRange token(int length) {
        int start = (int) parser.currentTokenLocation().getCharOffset();
        return new SourceRange(file, start, start + length);
    }
}
