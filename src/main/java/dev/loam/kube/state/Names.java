package dev.loam.kube.state;

import dev.loam.engine.cache.Sha256;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.concurrent.ThreadLocalRandom;

/** Names that Kubernetes accepts, and the digests that keep them apart. */
final class Names {
    private static final int LABEL_LENGTH = 63;

    private Names() {}

    static String fitLabel(String name) {
        return name.length() <= LABEL_LENGTH ? name : digested(name, name);
    }

    /** A label value that begins like the one text and is unique to the other. It ends in a letter, for Terraform's sake. */
    static String digested(String readable, String identity) {
        String start = readable.substring(0, Math.min(readable.length(), 40)).replace('.', '-');
        return start + "-" + sha256(identity).substring(0, 20) + "x";
    }

    static String random() {
        return HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());
    }

    static String sha256(String text) {
        return Sha256.of(text.getBytes(StandardCharsets.UTF_8));
    }
}
