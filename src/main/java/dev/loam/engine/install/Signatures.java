package dev.loam.engine.install;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.bouncycastle.openpgp.PGPException;
import org.bouncycastle.openpgp.PGPPublicKey;
import org.bouncycastle.openpgp.PGPPublicKeyRing;
import org.bouncycastle.openpgp.PGPSignature;
import org.bouncycastle.openpgp.PGPSignatureList;
import org.bouncycastle.openpgp.PGPUtil;
import org.bouncycastle.openpgp.bc.BcPGPObjectFactory;
import org.bouncycastle.openpgp.bc.BcPGPPublicKeyRingCollection;
import org.bouncycastle.openpgp.operator.bc.BcPGPContentVerifierBuilderProvider;

/** Detached OpenPGP signatures. An expired key still counts, since releases outlive keys; a revoked one does not. */
final class Signatures {
    private Signatures() {}

    static boolean verify(byte[] document, byte[] signature, List<String> armoredKeys) {
        return armoredKeys.stream().anyMatch(key -> verify(document, signature, key));
    }

    private static boolean verify(byte[] document, byte[] detached, String armoredKey) {
        try {
            var rings = new BcPGPPublicKeyRingCollection(
                    PGPUtil.getDecoderStream(new ByteArrayInputStream(armoredKey.getBytes(StandardCharsets.UTF_8))));
            if (new BcPGPObjectFactory(detached).nextObject() instanceof PGPSignatureList signatures) {
                for (PGPSignature signature : signatures) {
                    PGPPublicKeyRing ring = rings.getPublicKeyRing(signature.getKeyID());
                    if (ring != null && signs(signature, ring, document)) {
                        return true;
                    }
                }
            }
            return false;
        } catch (IOException | PGPException | RuntimeException malformed) {
            return false;
        }
    }

    private static boolean signs(PGPSignature signature, PGPPublicKeyRing ring, byte[] document) throws PGPException {
        PGPPublicKey key = ring.getPublicKey(signature.getKeyID());
        if (key.hasRevocation()
                || ring.getPublicKey().hasRevocation()
                || signature.getSignatureType() > PGPSignature.CANONICAL_TEXT_DOCUMENT) {
            return false;
        }
        signature.init(new BcPGPContentVerifierBuilderProvider(), key);
        signature.update(document);
        return signature.verify();
    }
}
