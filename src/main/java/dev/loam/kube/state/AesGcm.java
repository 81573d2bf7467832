package dev.loam.kube.state;

import java.security.GeneralSecurityException;
import java.util.Arrays;
import java.util.Optional;
import javax.crypto.AEADBadTagException;
import javax.crypto.Cipher;
import javax.crypto.SecretKey;
import javax.crypto.spec.GCMParameterSpec;

/** The nonce, the ciphertext and the tag in one array, as tofu's aes_gcm method has them. */
final class AesGcm {
    private static final int NONCE_LENGTH = 12;
    private static final int TAG_LENGTH = 16;

    private AesGcm() {}

    static byte[] encrypt(SecretKey key, byte[] content) {
        byte[] encrypted =
                Arrays.copyOf(DerivedKeys.randomBytes(NONCE_LENGTH), NONCE_LENGTH + content.length + TAG_LENGTH);
        try {
            cipher(Cipher.ENCRYPT_MODE, key, encrypted).doFinal(content, 0, content.length, encrypted, NONCE_LENGTH);
            return encrypted;
        } catch (GeneralSecurityException impossible) {
            throw new IllegalStateException(impossible);
        }
    }

    /** Empty for another key, or for damage. */
    static Optional<byte[]> decrypt(SecretKey key, byte[] encrypted) {
        if (encrypted.length < NONCE_LENGTH + TAG_LENGTH) {
            return Optional.empty();
        }
        try {
            return Optional.of(cipher(Cipher.DECRYPT_MODE, key, encrypted)
                    .doFinal(encrypted, NONCE_LENGTH, encrypted.length - NONCE_LENGTH));
        } catch (AEADBadTagException _) {
            return Optional.empty();
        } catch (GeneralSecurityException impossible) {
            throw new IllegalStateException(impossible);
        }
    }

    private static Cipher cipher(int mode, SecretKey key, byte[] startsWithNonce) throws GeneralSecurityException {
        Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
        cipher.init(mode, key, new GCMParameterSpec(TAG_LENGTH * 8, startsWithNonce, 0, NONCE_LENGTH));
        return cipher;
    }
}
