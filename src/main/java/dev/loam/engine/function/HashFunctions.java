package dev.loam.engine.function;

import dev.loam.engine.value.Type;
import dev.loam.engine.value.Value;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;

final class HashFunctions {
    private HashFunctions() {}

    static List<Builtin> define() {
        List<Builtin> all = new ArrayList<>(List.of(
                Builtin.named("uuid")
                        .returns(Type.STRING)
                        .body(arguments -> arguments.context().impure()
                                ? Value.of(UUID.randomUUID().toString())
                                : arguments.unknownResult()),
                Builtin.named("uuidv5").string("namespace").string("name").text(HashFunctions::nameBasedUuid),
                Builtin.named("bcrypt")
                        .string("str")
                        .rest("cost", Type.NUMBER)
                        .returns(Type.STRING)
                        .body(arguments -> arguments.context().impure()
                                ? Value.of(Ciphers.bcrypt(arguments))
                                : arguments.unknownResult()),
                Builtin.named("rsadecrypt")
                        .string("ciphertext")
                        .string("privatekey")
                        .text(arguments -> Ciphers.decrypt(arguments))));
        Function<byte[], String> hex = HexFormat.of()::formatHex;
        all.addAll(hashes("md5", "MD5", hex));
        all.addAll(hashes("sha1", "SHA-1", hex));
        all.addAll(hashes("sha256", "SHA-256", hex));
        all.addAll(hashes("sha512", "SHA-512", hex));
        all.addAll(hashes("base64sha256", "SHA-256", EncodingFunctions::base64));
        all.addAll(hashes("base64sha512", "SHA-512", EncodingFunctions::base64));
        return all;
    }

    /** One for a string and one for a file. */
    private static List<Builtin> hashes(String name, String algorithm, Function<byte[], String> encoding) {
        return List.of(
                Builtin.named(name)
                        .string("str")
                        .text(arguments -> encoding.apply(digest(algorithm).digest(arguments.utf8(0)))),
                Builtin.named("file" + name)
                        .string("path")
                        .returns(Type.STRING)
                        .body(arguments -> FileFunctions.ofFile(
                                arguments,
                                content -> Value.of(
                                        encoding.apply(digest(algorithm).digest(content))))));
    }

    private static MessageDigest digest(String algorithm) {
        try {
            return MessageDigest.getInstance(algorithm);
        } catch (NoSuchAlgorithmException missing) {
            throw new IllegalStateException(missing);
        }
    }

    private static String nameBasedUuid(Arguments arguments) {
        MessageDigest digest = digest("SHA-1");
        digest.update(HexFormat.of().parseHex(namespace(arguments)));
        ByteBuffer hash = ByteBuffer.wrap(digest.digest(arguments.utf8(1)));
        return new UUID((hash.getLong() & ~0xF000L) | 0x5000L, (hash.getLong() & (-1L >>> 2)) | Long.MIN_VALUE)
                .toString();
    }

    private static String namespace(Arguments arguments) {
        String text = arguments.string(0);
        int standard = List.of("dns", "url", "oid", "", "x500").indexOf(text);
        if (standard >= 0 && !text.isEmpty()) {
            return "6ba7b81" + standard + "9dad11d180b400c04fd430c8";
        }
        String grouped = "\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}";
        if (!text.matches("(?i)\\p{XDigit}{32}|(urn:uuid:)?" + grouped + "|\\{" + grouped + "}")) {
            throw arguments.reject(0, arguments.quoted(0) + " is not \"dns\", \"url\", \"oid\", \"x500\" or a UUID");
        }
        return text.replaceAll("(?i)urn:uuid:|[-{}]", "");
    }
}
