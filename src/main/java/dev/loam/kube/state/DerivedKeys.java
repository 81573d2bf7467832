package dev.loam.kube.state;

import com.fasterxml.jackson.databind.JsonNode;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.nio.charset.StandardCharsets;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import javax.crypto.SecretKey;
import javax.crypto.spec.SecretKeySpec;
import org.bouncycastle.crypto.digests.SHA256Digest;
import org.bouncycastle.crypto.digests.SHA512Digest;
import org.bouncycastle.crypto.generators.PKCS5S2ParametersGenerator;
import org.bouncycastle.crypto.params.KeyParameter;

/** Keys derived from passphrases. Each costs about a second, so they are kept, and writes reuse the salt that was read. */
final class DerivedKeys {
    private static final int ITERATIONS = 600_000;
    private static final int MOST_ITERATIONS = 20_000_000;
    private static final int KEY_LENGTH = 32;
    private static final SecureRandom RANDOM = new SecureRandom();

    /** What tofu's pbkdf2 key provider stores beside the ciphertext. */
    record Recipe(String salt, int iterations, String hashFunction, int keyLength) {
        static Optional<Recipe> parse(byte[] json) {
            JsonNode fields = Json.parse(json);
            Recipe recipe = new Recipe(
                    fields.path("salt").asText(),
                    fields.path("iterations").asInt(),
                    fields.path("hash_function").asText(),
                    fields.path("key_length").asInt());
            boolean isUsable = !recipe.salt.isEmpty()
                    && recipe.iterations > 0
                    && recipe.iterations <= MOST_ITERATIONS
                    && List.of("sha256", "sha512").contains(recipe.hashFunction)
                    && List.of(16, 24, 32).contains(recipe.keyLength);
            return isUsable ? Optional.of(recipe) : Optional.empty();
        }

        byte[] toJson() {
            return Json.bytes(Json.object()
                    .put("salt", salt)
                    .put("iterations", iterations)
                    .put("hash_function", hashFunction)
                    .put("key_length", keyLength));
        }
    }

    private record Derivation(String passphraseDigest, Recipe recipe) {}

    private final Cache<Derivation, SecretKey> keys =
            Caffeine.newBuilder().maximumSize(10_000).build();
    private final Cache<String, Recipe> forWriting =
            Caffeine.newBuilder().maximumSize(10_000).build();

    static byte[] randomBytes(int count) {
        byte[] bytes = new byte[count];
        RANDOM.nextBytes(bytes);
        return bytes;
    }

    SecretKey key(String passphrase, Recipe recipe) {
        return keys.get(new Derivation(Names.sha256(passphrase), recipe), _ -> derive(passphrase, recipe));
    }

    Recipe recipeForWriting(String passphrase) {
        return forWriting.get(
                Names.sha256(passphrase),
                _ -> new Recipe(Base64.getEncoder().encodeToString(randomBytes(32)), ITERATIONS, "sha512", KEY_LENGTH));
    }

    /** Offers a recipe that has opened something for later writes, unless it is weaker than our own. */
    void offer(String passphrase, Recipe recipe) {
        if (recipe.iterations() >= ITERATIONS && recipe.keyLength() == KEY_LENGTH) {
            forWriting.asMap().putIfAbsent(Names.sha256(passphrase), recipe);
        }
    }

    /** Bouncy Castle keeps the hashed pads between rounds, which the JDK does not, and so takes little over half the time. */
    private static SecretKey derive(String passphrase, Recipe recipe) {
        var generator = new PKCS5S2ParametersGenerator(
                recipe.hashFunction().equals("sha256") ? new SHA256Digest() : new SHA512Digest());
        generator.init(
                passphrase.getBytes(StandardCharsets.UTF_8),
                Base64.getDecoder().decode(recipe.salt()),
                recipe.iterations());
        return new SecretKeySpec(
                ((KeyParameter) generator.generateDerivedParameters(recipe.keyLength() * 8)).getKey(), "AES");
    }
}
