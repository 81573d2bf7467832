package dev.loam.testing;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.KeyPairGenerator;
import java.time.Instant;
import java.util.Date;
import org.bouncycastle.bcpg.ArmoredOutputStream;
import org.bouncycastle.bcpg.HashAlgorithmTags;
import org.bouncycastle.bcpg.PublicKeyAlgorithmTags;
import org.bouncycastle.bcpg.sig.KeyFlags;
import org.bouncycastle.openpgp.PGPException;
import org.bouncycastle.openpgp.PGPKeyPair;
import org.bouncycastle.openpgp.PGPPublicKey;
import org.bouncycastle.openpgp.PGPSignature;
import org.bouncycastle.openpgp.PGPSignatureGenerator;
import org.bouncycastle.openpgp.PGPSignatureSubpacketGenerator;
import org.bouncycastle.openpgp.operator.jcajce.JcaPGPContentSignerBuilder;
import org.bouncycastle.openpgp.operator.jcajce.JcaPGPKeyPair;

/** A publisher's OpenPGP key. */
public final class SigningKey {
    private final PGPKeyPair pair;

    public SigningKey() {
        try {
            KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
            generator.initialize(2048);
            pair = new JcaPGPKeyPair(
                    4,
                    PublicKeyAlgorithmTags.RSA_GENERAL,
                    generator.generateKeyPair(),
                    Date.from(Instant.now().minusSeconds(60)));
        } catch (GeneralSecurityException | PGPException failure) {
            throw new IllegalStateException(failure);
        }
    }

    byte[] sign(byte[] document) {
        try {
            PGPSignatureGenerator signer = signer(PGPSignature.BINARY_DOCUMENT);
            signer.update(document);
            return signer.generate().getEncoded();
        } catch (IOException | PGPException failure) {
            throw new IllegalStateException(failure);
        }
    }

    String armored() {
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        try (ArmoredOutputStream armor = new ArmoredOutputStream(text)) {
            PGPSignatureGenerator signer = signer(PGPSignature.POSITIVE_CERTIFICATION);
            PGPSignatureSubpacketGenerator usage = new PGPSignatureSubpacketGenerator();
            usage.setKeyFlags(false, KeyFlags.SIGN_DATA | KeyFlags.CERTIFY_OTHER);
            signer.setHashedSubpackets(usage.generate());
            PGPPublicKey.addCertification(
                            pair.getPublicKey(),
                            "Loam tests",
                            signer.generateCertification("Loam tests", pair.getPublicKey()))
                    .encode(armor);
        } catch (IOException | PGPException failure) {
            throw new IllegalStateException(failure);
        }
        return text.toString(StandardCharsets.UTF_8);
    }

    private PGPSignatureGenerator signer(int type) throws PGPException {
        PGPSignatureGenerator signer = new PGPSignatureGenerator(
                new JcaPGPContentSignerBuilder(PublicKeyAlgorithmTags.RSA_GENERAL, HashAlgorithmTags.SHA256),
                pair.getPublicKey());
        signer.init(type, pair.getPrivateKey());
        return signer;
    }
}
