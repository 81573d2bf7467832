package dev.loam.kube.state;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** Turns content into what is stored, and back: OpenTofu's encrypted envelope if there is a passphrase, and gzip. */
record Sealer(Passphrases passphrases, DerivedKeys keys) {
    static final String KEY_NAME = "key_provider.pbkdf2.loam";

    private static final String COMPRESSION = "loam_compression";
    private static final Set<String> ENVELOPE_FIELDS = Set.of("meta", "encrypted_data", "encryption_version");

    /**
     * @param keyName under which a tofu configuration finds the key; it is kept, so that one that worked goes on working
     * @param isStale whether it is not sealed as it would be now
     */
    record Seal(boolean isEncrypted, String keyName, boolean isStale) {}

    @SuppressWarnings("ArrayRecordComponent") // Never compared, and too large to copy.
    record Opened(byte[] content, Seal seal) {}

    boolean encrypts() {
        return passphrases.current().isPresent();
    }

    Seal freshSeal(String keyName) {
        return new Seal(encrypts(), keyName, false);
    }

    byte[] seal(byte[] content) {
        return seal(content, "", 0, KEY_NAME);
    }

    byte[] seal(byte[] content, String lineage, long serial, String keyName) {
        if (!encrypts()) {
            return Gzip.compress(content);
        }
        String passphrase = passphrases.current().orElseThrow();
        DerivedKeys.Recipe recipe = keys.recipeForWriting(passphrase);
        ObjectNode envelope = Json.object().put("serial", serial).put("lineage", lineage);
        envelope.putObject("meta").put(keyName, recipe.toJson());
        // Ciphertext does not shrink, and at this size tofu could not hold it anyway.
        boolean isLarge = content.length > Chunks.ROOM;
        envelope.put(
                "encrypted_data",
                AesGcm.encrypt(keys.key(passphrase, recipe), isLarge ? Gzip.compress(content) : content));
        envelope.put("encryption_version", "v0");
        if (isLarge) {
            envelope.put(COMPRESSION, "gzip");
        }
        return Gzip.compress(Json.bytes(envelope));
    }

    Opened open(byte[] payload) {
        byte[] content = Gzip.expand(payload);
        if (!isEnvelope(content)) {
            return new Opened(content, new Seal(false, KEY_NAME, encrypts()));
        }
        // Midway through a long apply, its changes follow in an envelope of their own.
        return Json.parseAll(content).stream()
                .map(this::open)
                .reduce((first, next) -> new Opened(
                        ByteBuffer.allocate(first.content().length + next.content().length)
                                .put(first.content())
                                .put(next.content())
                                .array(),
                        first.seal()))
                .orElseThrow(() -> new StateException.Unreadable("Its encrypted envelope is damaged. " + Chunks.CURE));
    }

    private Opened open(JsonNode envelope) {
        if (!envelope.path("encryption_version").asText().equals("v0")) {
            throw new StateException.Unreadable("It is encrypted in a format that this version of Loam does not know.");
        }
        if (passphrases.equals(Passphrases.NONE)) {
            throw new StateException.Unreadable(
                    "It is encrypted. Name the Secret that holds its passphrase in spec.state.encryption.secretRef.");
        }
        try {
            return passphrases
                    .current()
                    .flatMap(passphrase -> open(envelope, passphrase, false))
                    .or(() -> passphrases.previous().flatMap(passphrase -> open(envelope, passphrase, true)))
                    .orElseThrow(
                            () -> new StateException.Unreadable(
                                    "The passphrase does not decrypt it. To change a passphrase, keep the old one under the key \"previous\" until the next check. Loam reads only pbkdf2 with aes_gcm and no aad."));
        } catch (IllegalArgumentException _) {
            throw new StateException.Unreadable("Its encrypted envelope is damaged. " + Chunks.CURE);
        }
    }

    private Optional<Opened> open(JsonNode envelope, String passphrase, boolean isStale) {
        byte[] encrypted =
                Base64.getDecoder().decode(envelope.path("encrypted_data").asText());
        for (Map.Entry<String, JsonNode> entry :
                envelope.path("meta").propertyStream().limit(4).toList()) {
            Optional<DerivedKeys.Recipe> recipe = DerivedKeys.Recipe.parse(
                    Base64.getDecoder().decode(entry.getValue().asText()));
            Optional<byte[]> content = recipe.flatMap(known -> AesGcm.decrypt(keys.key(passphrase, known), encrypted));
            if (content.isPresent()) {
                keys.offer(passphrase, recipe.orElseThrow());
                return Optional.of(new Opened(
                        envelope.has(COMPRESSION) ? Gzip.expand(content.get()) : content.get(),
                        new Seal(true, entry.getKey(), isStale)));
            }
        }
        return Optional.empty();
    }

    /** Goes by the first field that a snapshot and an envelope do not share. */
    private static boolean isEnvelope(byte[] content) {
        try (JsonParser in = Json.MAPPER.createParser(content)) {
            in.nextToken();
            String field = in.nextFieldName();
            while (Objects.equals(field, "serial") || Objects.equals(field, "lineage")) {
                in.nextToken();
                field = in.nextFieldName();
            }
            return field != null
                    && ENVELOPE_FIELDS.contains(field)
                    && Json.parse(content).has("encryption_version");
        } catch (IOException _) {
            return false;
        }
    }
}
