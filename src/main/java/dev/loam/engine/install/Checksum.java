package dev.loam.engine.install;

import dev.loam.engine.diagnostic.Diagnostic;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import org.bouncycastle.crypto.Digest;
import org.bouncycastle.crypto.digests.Blake3Digest;
import org.bouncycastle.crypto.digests.MD5Digest;
import org.bouncycastle.crypto.digests.SHA1Digest;
import org.bouncycastle.crypto.digests.SHA256Digest;
import org.bouncycastle.crypto.digests.SHA384Digest;
import org.bouncycastle.crypto.digests.SHA512Digest;
import org.bouncycastle.crypto.io.DigestOutputStream;

/** An archive's expected digest, written {@code algorithm:hex}. */
record Checksum(String text) {
    /** The message leaves out the real digest, which would let anyone who knows an address pass this check. */
    void check(Path file, String origin) throws IOException {
        String[] parts = text.split(":", 2);
        try (InputStream content = Files.newInputStream(file);
                DigestOutputStream digest = new DigestOutputStream(algorithm(parts.length == 2 ? parts[0] : ""))) {
            content.transferTo(digest);
            if (!HexFormat.of().formatHex(digest.getDigest()).equalsIgnoreCase(parts[1])) {
                throw new InstallException(
                        "Archive refused",
                        origin + " does not have the digest " + text + ". It is damaged or was tampered with.");
            }
        }
    }

    private Digest algorithm(String name) {
        return switch (name) {
            case "md5" -> new MD5Digest();
            case "sha1" -> new SHA1Digest();
            case "sha256" -> new SHA256Digest();
            case "sha384" -> new SHA384Digest();
            case "sha512" -> new SHA512Digest();
            case "blake3" -> new Blake3Digest(256);
            default ->
                throw Diagnostic.error(
                                "Unsupported digest",
                                "\"" + text
                                        + "\" does not start with one of sha256:, sha384:, sha512:, blake3:, sha1: and md5:.")
                        .exception();
        };
    }
}
