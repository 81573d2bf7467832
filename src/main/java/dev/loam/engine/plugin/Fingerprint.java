package dev.loam.engine.plugin;

import dev.loam.engine.cache.Sha256;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.HexFormat;

/** The first 192 bits of a SHA-256 digest. */
record Fingerprint(long first, long second, long third) {
    static Fingerprint of(String label, byte[] content) {
        MessageDigest digest = Sha256.start();
        digest.update((label.length() + ":" + label).getBytes(StandardCharsets.UTF_8));
        ByteBuffer bits = ByteBuffer.wrap(digest.digest(content));
        return new Fingerprint(bits.getLong(), bits.getLong(), bits.getLong());
    }

    static Fingerprint of(String text) {
        return of(text, new byte[0]);
    }

    @Override
    public String toString() {
        HexFormat hex = HexFormat.of();
        return hex.toHexDigits(first) + hex.toHexDigits(second) + hex.toHexDigits(third);
    }
}
