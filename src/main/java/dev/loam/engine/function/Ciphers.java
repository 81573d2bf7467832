package dev.loam.engine.function;

import java.io.IOException;
import java.io.StringReader;
import java.nio.charset.StandardCharsets;
import java.security.SecureRandom;
import java.util.Objects;
import org.bouncycastle.crypto.InvalidCipherTextException;
import org.bouncycastle.crypto.encodings.PKCS1Encoding;
import org.bouncycastle.crypto.engines.RSABlindedEngine;
import org.bouncycastle.crypto.generators.OpenBSDBCrypt;
import org.bouncycastle.crypto.params.RSAKeyParameters;
import org.bouncycastle.crypto.util.OpenSSHPrivateKeyUtil;
import org.bouncycastle.crypto.util.PrivateKeyFactory;
import org.bouncycastle.util.io.pem.PemObject;
import org.bouncycastle.util.io.pem.PemReader;

/** The bodies that need Bouncy Castle. */
final class Ciphers {
    private static final int USUAL_COST = 10;

    /** Each step doubles the time, and a hash cannot be cancelled. */
    private static final int HIGHEST_COST = 18;

    private Ciphers() {}

    static String bcrypt(Arguments arguments) {
        arguments.require(arguments.count() <= 2, 2, "too many arguments: it takes one or two");
        long cost = arguments.count() == 2 ? arguments.integer(1) : USUAL_COST;
        arguments.require(cost <= HIGHEST_COST, 1, "the cost is past the limit of " + HIGHEST_COST);
        byte[] password = arguments.utf8(0);
        arguments.require(password.length <= 72, 0, "bcrypt takes at most 72 bytes");
        byte[] salt = new byte[16];
        new SecureRandom().nextBytes(salt);
        return OpenBSDBCrypt.generate("2a", password, salt, cost < 4 ? USUAL_COST : (int) cost);
    }

    static String decrypt(Arguments arguments) {
        byte[] message = EncodingFunctions.fromBase64(arguments);
        PKCS1Encoding cipher = new PKCS1Encoding(new RSABlindedEngine());
        cipher.init(false, privateKey(arguments));
        try {
            return new String(cipher.processBlock(message, 0, message.length), StandardCharsets.UTF_8);
        } catch (InvalidCipherTextException | org.bouncycastle.crypto.DataLengthException _) {
            throw arguments.reject(0, "it was not encrypted for this key with PKCS #1 v1.5 padding");
        }
    }

    /** The library's own messages may quote the key. */
    private static RSAKeyParameters privateKey(Arguments arguments) {
        try (PemReader reader = new PemReader(new StringReader(arguments.string(1)))) {
            PemObject block = Objects.requireNonNull(reader.readPemObject());
            return (RSAKeyParameters)
                    (block.getType().equals("PRIVATE KEY")
                            ? PrivateKeyFactory.createKey(block.getContent())
                            : OpenSSHPrivateKeyUtil.parsePrivateKeyBlob(block.getContent()));
        } catch (IOException | RuntimeException _) {
            throw arguments.reject(1, "it is not an RSA private key in PEM form without a passphrase");
        }
    }
}
