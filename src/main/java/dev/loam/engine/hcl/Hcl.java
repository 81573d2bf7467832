package dev.loam.engine.hcl;

import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.SourceFile;
import dev.loam.engine.diagnostic.SourceRange;
import dev.loam.engine.value.Meter;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.CodingErrorAction;
import java.nio.charset.StandardCharsets;

/** Parses. Each method throws a {@link DiagnosticException} with all the errors that it found. */
public final class Hcl {
    private Hcl() {}

    /** A name that ends in {@code .json} selects the JSON syntax. */
    public static Body parseFile(String name, byte[] content) {
        return parseFile(name, content, false);
    }

    /** @param secret whether the file came from a Secret, so that its literals are hidden */
    public static Body parseFile(String name, byte[] content, boolean secret) {
        checkSize(name, content.length);
        Meter.spend(content.length);
        if (content.length >= 2 && ((content[0] == -1 && content[1] == -2) || (content[0] == -2 && content[1] == -1))) {
            throw Diagnostic.error(
                            startOf(name), "Invalid character encoding", "This file is UTF-16. Save it as UTF-8.")
                    .exception();
        }
        if (name.endsWith(".json")) {
            String json = new String(content, StandardCharsets.UTF_8);
            return JsonSyntax.parse(new SourceFile(name, json.startsWith("\uFEFF") ? json.substring(1) : json, secret));
        }
        String text = decode(content);
        if (text.indexOf('\n') < 0 && text.strip().indexOf('\r') >= 0) {
            // A comment on the first line would swallow the whole file, and the plan would destroy all that it
            // declares.
            throw Characters.unexpected('\r', startOf(name)).exception();
        }
        return BodyParser.parse(new SourceFile(name, text, secret));
    }

    public static Expression parseExpression(SourceFile source) {
        checkSize(source.name(), source.text().length());
        return new ExpressionParser(new Lexer(source)).whole();
    }

    public static Expression parseTemplate(SourceFile source) {
        checkSize(source.name(), source.text().length());
        return new ExpressionParser(new Lexer(source)).wholeTemplate();
    }

    public static boolean isIdentifier(String name) {
        return !name.isEmpty() && Characters.endOfName(name, 0) == name.length();
    }

    private static void checkSize(String name, int size) {
        if (size > Limits.FILE_BYTES) {
            throw new Limits.ExceededException(Diagnostic.error(
                    startOf(name),
                    "File is too large",
                    "A file of configuration or a template can hold " + (Limits.FILE_BYTES >> 20) + " MiB. Split it."));
        }
    }

    private static SourceRange startOf(String name) {
        return new SourceRange(new SourceFile(name, ""), 0, 0);
    }

    private static String decode(byte[] content) {
        try {
            return StandardCharsets.UTF_8
                    .newDecoder()
                    .onMalformedInput(CodingErrorAction.REPLACE)
                    .replaceWith(String.valueOf(Characters.UNDECODABLE))
                    .decode(ByteBuffer.wrap(content))
                    .toString();
        } catch (CharacterCodingException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
