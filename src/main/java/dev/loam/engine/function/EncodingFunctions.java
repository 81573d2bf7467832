package dev.loam.engine.function;

import dev.loam.engine.function.Builtin.Accepts;
import dev.loam.engine.value.Refinement;
import dev.loam.engine.value.Type;
import dev.loam.engine.value.UnknownValue;
import dev.loam.engine.value.Value;
import dev.loam.engine.value.ValueException;
import dev.loam.engine.value.ValueJson;
import dev.loam.engine.value.ValueLimits;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.zip.GZIPInputStream;

final class EncodingFunctions {
    private static final String JAVA_ONLY_CHARSETS =
            "utf_?\\d.*|utf-32.*|unicode.*|x-.*|ascii|cp125\\d|iso8859.*|macroman|gb2312|tis-620|windows-31j";

    private EncodingFunctions() {}

    static List<Builtin> define() {
        return List.of(
                Builtin.named("base64encode").string("str").text(arguments -> base64(arguments.utf8(0))),
                Builtin.named("base64decode")
                        .string("str", Builtin.Accepts.LATE_MARKS)
                        .text(arguments -> utf8(fromBase64(arguments))
                                .orElseThrow(() -> arguments.reject(0, "the decoded bytes are not UTF-8 text"))),
                Builtin.named("base64gzip")
                        .string("str")
                        .text(arguments -> base64(Gzip.compress(
                                arguments.utf8(0), arguments.context().cancellation()))),
                Builtin.named("base64gunzip")
                        .string("str", Builtin.Accepts.LATE_MARKS)
                        .text(EncodingFunctions::gunzip),
                Builtin.named("textencodebase64")
                        .string("string")
                        .string("encoding")
                        .text(EncodingFunctions::encodeText),
                Builtin.named("textdecodebase64")
                        .string("source")
                        .string("encoding")
                        .text(arguments -> {
                            String text = new String(fromBase64(arguments), charset(arguments));
                            arguments.require(
                                    text.indexOf(0xFFFD) < 0, 0, "the decoded bytes are not text in that encoding");
                            return text;
                        }),
                Builtin.named("urlencode")
                        .string("str")
                        .text(arguments -> URLEncoder.encode(arguments.string(0), StandardCharsets.UTF_8)
                                .replace("*", "%2A")
                                .replace("%7E", "~")),
                Builtin.named("urldecode").string("str").text(EncodingFunctions::decodeUrl),
                Builtin.named("jsonencode")
                        .parameter("val", Type.DYNAMIC, Accepts.NULL, Accepts.UNKNOWN, Accepts.UNTYPED)
                        .returns(Type.STRING)
                        .body(EncodingFunctions::encodeJson),
                Builtin.named("jsondecode")
                        .string("str")
                        .returns(EncodingFunctions::jsonType)
                        .orNull()
                        .body(EncodingFunctions::decodeJson),
                Builtin.named("yamlencode")
                        .parameter("value", Type.DYNAMIC, Accepts.NULL, Accepts.UNTYPED)
                        .returns(Type.STRING)
                        .orNull()
                        .body(arguments -> arguments.areWhollyKnown()
                                ? Value.of(YamlWriter.write(arguments.get(0)))
                                : arguments.unknownResult()),
                Builtin.named("yamldecode").string("src").orNull().body(arguments -> YamlReader.read(arguments)),
                Builtin.named("csvdecode").string("str").body(arguments -> Csv.read(arguments)));
    }

    static String base64(byte[] bytes) {
        ValueLimits.checkStringLength(bytes.length / 3 * 4L);
        return Base64.getEncoder().encodeToString(bytes);
    }

    /** Reads the first argument. Line breaks are passed over, and padding is required. */
    static byte[] fromBase64(Arguments arguments) {
        String text = arguments.string(0).replace("\r", "").replace("\n", "");
        arguments.require(text.length() % 4 == 0, 0, "it is not Base64: its length is not a multiple of four");
        try {
            return Base64.getDecoder().decode(text);
        } catch (IllegalArgumentException failure) {
            throw arguments.reject(0, "it is not Base64", failure.getMessage());
        }
    }

    static Optional<String> utf8(byte[] bytes) {
        try {
            return Optional.of(StandardCharsets.UTF_8
                    .newDecoder()
                    .decode(ByteBuffer.wrap(bytes))
                    .toString());
        } catch (CharacterCodingException _) {
            return Optional.empty();
        }
    }

    private static String gunzip(Arguments arguments) {
        try (GZIPInputStream stream = new GZIPInputStream(new ByteArrayInputStream(fromBase64(arguments)))) {
            byte[] content = stream.readNBytes(ValueLimits.MAX_STRING_LENGTH + 1);
            ValueLimits.checkStringLength(content.length);
            return new String(content, StandardCharsets.UTF_8);
        } catch (IOException failure) {
            throw arguments.reject(0, "the decoded bytes are not in the gzip format", failure.getMessage());
        }
    }

    private static Charset charset(Arguments arguments) {
        String name = arguments.string(1).strip().toLowerCase(Locale.ROOT);
        try {
            return Charset.forName(
                    name.matches(JAVA_ONLY_CHARSETS)
                            ? ""
                            : switch (name) {
                                case "macintosh", "mac", "csmacintosh" -> "x-MacRoman";
                                case "iso-8859-6-e", "iso-8859-6-i", "iso-8859-8-e", "iso-8859-8-i" ->
                                    name.substring(0, name.length() - 2);
                                case "csutf8", "csutf16", "csutf16be", "csutf16le" ->
                                    "utf-" + name.substring("csutf".length());
                                default -> name;
                            });
        } catch (IllegalArgumentException _) {
            throw arguments.reject(1, arguments.quoted(1) + " is not the IANA name of a supported encoding");
        }
    }

    private static String encodeText(Arguments arguments) {
        if (arguments.string(0).isEmpty() && charset(arguments).equals(StandardCharsets.UTF_16)) {
            return base64("\uFEFF".getBytes(StandardCharsets.UTF_16BE));
        }
        try {
            ByteBuffer encoded = charset(arguments).newEncoder().encode(CharBuffer.wrap(arguments.string(0)));
            byte[] bytes = new byte[encoded.remaining()];
            encoded.get(bytes);
            return base64(bytes);
        } catch (CharacterCodingException | UnsupportedOperationException _) {
            throw arguments.reject(0, "it has characters that the encoding lacks");
        }
    }

    private static String decodeUrl(Arguments arguments) {
        String text = arguments.string(0);
        // URLDecoder would read a sign as a digit.
        arguments.require(!text.contains("%+") && !text.contains("%-"), 0, "it has a malformed percent escape");
        try {
            return java.net.URLDecoder.decode(text, StandardCharsets.UTF_8);
        } catch (IllegalArgumentException _) {
            throw arguments.reject(0, "it has a malformed percent escape");
        }
    }

    private static Value encodeJson(Arguments arguments) {
        Value value = arguments.get(0);
        if (value.isWhollyKnown()) {
            return Value.of(ValueJson.encodeUntyped(value));
        }
        if (value instanceof UnknownValue unknown && !unknown.refinement().notNull()) {
            return arguments.unknownResult();
        }
        Type type = value.type();
        String opening =
                type.equals(Type.STRING) ? "\"" : Shapes.isMapping(type) ? "{" : Shapes.isSequence(type) ? "[" : "";
        return arguments
                .unknownResult()
                .refined(new Refinement(true, opening, Optional.empty(), Optional.empty(), 0, Integer.MAX_VALUE));
    }

    /** The first character of an unknown text can already tell a primitive's type. */
    private static Type jsonType(Arguments arguments) {
        String prefix = arguments.get(0) instanceof UnknownValue unknown
                ? unknown.refinement().prefix().strip()
                : "";
        return switch (prefix.isEmpty() ? 'n' : prefix.charAt(0)) {
            case '{', '[', 'n' -> Type.DYNAMIC;
            case '"' -> Type.STRING;
            case 't', 'f' -> Type.BOOL;
            case '-', '.', '0', '1', '2', '3', '4', '5', '6', '7', '8', '9' -> Type.NUMBER;
            default -> throw arguments.reject(0, "no JSON document starts like this");
        };
    }

    private static Value decodeJson(Arguments arguments) {
        try {
            return ValueJson.decodeUntyped(arguments.string(0));
        } catch (ValueException failure) {
            failure.throwIfPastLimit();
            throw arguments.reject(0, "it cannot be read as JSON", failure.describe());
        }
    }
}
