package dev.loam.operator.policy;

import dev.loam.engine.value.BoolValue;
import dev.loam.engine.value.Mapping;
import dev.loam.engine.value.MarkedValue;
import dev.loam.engine.value.NullValue;
import dev.loam.engine.value.NumberValue;
import dev.loam.engine.value.Sequence;
import dev.loam.engine.value.StringValue;
import dev.loam.engine.value.UnknownValue;
import dev.loam.engine.value.Value;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.util.Collection;
import java.util.HexFormat;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** A keyed digest: without the key, it cannot be used to test a guess at what went in. */
public final class Digest {
    private static final String ALGORITHM = "HmacSHA256";
    private static final int LENGTH = 10;

    private final Mac mac;

    public Digest(String key) {
        try {
            mac = Mac.getInstance(ALGORITHM);
            mac.init(new SecretKeySpec(key.getBytes(StandardCharsets.UTF_8), ALGORITHM));
        } catch (GeneralSecurityException impossible) {
            throw new IllegalStateException(impossible);
        }
    }

    public Digest add(byte[] bytes) {
        mac.update(ByteBuffer.allocate(Integer.BYTES).putInt(bytes.length).array());
        mac.update(bytes);
        return this;
    }

    public Digest add(String text) {
        return add(text.getBytes(StandardCharsets.UTF_8));
    }

    public Digest add(Collection<?> items) {
        add("list of " + items.size());
        items.forEach(item -> add(item.toString()));
        return this;
    }

    /** Marks do not count. */
    public Digest add(Value value) {
        switch (value) {
            case MarkedValue marked -> add(marked.unmarked());
            case NullValue _ -> add("null");
            case UnknownValue _ -> add("unknown");
            case StringValue(String text) -> add("string").add(text);
            case NumberValue number -> add("number").add(number.toString());
            case BoolValue truth -> add(truth.equals(Value.of(true)) ? "true" : "false");
            case Sequence sequence -> {
                add("sequence of " + sequence.elements().size());
                sequence.elements().forEach(this::add);
            }
            case Mapping mapping -> {
                add("mapping of " + mapping.entries().size());
                mapping.entries().forEach((key, entry) -> add(key).add(entry));
            }
        }
        return this;
    }

    /** Hexadecimal, and starts with a letter, so that YAML never reads it as a number. */
    public String finish() {
        byte[] bytes = mac.doFinal();
        return (char) ('a' + Math.floorMod(bytes[LENGTH], 6))
                + HexFormat.of().formatHex(bytes, 0, LENGTH).substring(1);
    }
}
