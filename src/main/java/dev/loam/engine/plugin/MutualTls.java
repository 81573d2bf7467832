package dev.loam.engine.plugin;

import io.grpc.netty.GrpcSslContexts;
import io.netty.handler.ssl.*;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import java.io.IOException;
import java.math.BigInteger;
import java.net.Socket;
import java.security.*;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.security.spec.ECGenParameterSpec;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import javax.net.ssl.*;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.jspecify.annotations.Nullable;

/**
 * Loam's side of one provider's mutual TLS. The key is new for each launch: with a shared one, a provider could name another
 * run's socket and certificate as its own, and have Loam call that provider for it.
 */
final class MutualTls {
    private static final X500Name NAME = new X500Name("CN=localhost");

    private final PrivateKey key;
    private final X509Certificate certificate;
    private final String pem;

    MutualTls() throws IOException {
        try {
            KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
            generator.initialize(new ECGenParameterSpec("secp256r1"));
            KeyPair pair = generator.generateKeyPair();
            Instant now = Instant.now();
            key = pair.getPrivate();
            certificate = new JcaX509CertificateConverter()
                    .getCertificate(new JcaX509v3CertificateBuilder(
                                    NAME,
                                    BigInteger.ONE,
                                    java.util.Date.from(now.minus(Duration.ofDays(1))),
                                    java.util.Date.from(now.plus(Duration.ofDays(365))),
                                    NAME,
                                    pair.getPublic())
                            .build(new JcaContentSignerBuilder("SHA256withECDSA").build(key)));
            pem = "-----BEGIN CERTIFICATE-----\n"
                    + Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(certificate.getEncoded())
                    + "\n-----END CERTIFICATE-----\n";
        } catch (GeneralSecurityException | OperatorCreationException failure) {
            throw new IOException("Loam could not make a certificate: " + failure.getMessage(), failure);
        }
    }

    String certificatePem() {
        return pem;
    }

    /** Trusts the certificate in the handshake, and no other. */
    SslContext context(Handshake handshake) throws IOException {
        if (handshake.certificate().isEmpty()) {
            throw new IOException("It does not offer mutual TLS. Choose a newer version of it.");
        }
        return GrpcSslContexts.configure(SslContextBuilder.forClient(), SslProvider.JDK)
                .keyManager(new OwnKey(key, certificate))
                .trustManager(new Pinned(handshake.certificate()))
                .build();
    }

    /** Spares the key store that Netty would fill, whose password hashing costs more than the handshake. */
    private static final class OwnKey extends X509ExtendedKeyManager {
        private static final String ALIAS = "loam";

        private final PrivateKey key;
        private final X509Certificate certificate;

        OwnKey(PrivateKey key, X509Certificate certificate) {
            this.key = key;
            this.certificate = certificate;
        }

        @Override
        public String chooseEngineClientAlias(String[] types, Principal[] issuers, SSLEngine engine) {
            return ALIAS;
        }

        @Override
        public String chooseClientAlias(String[] types, Principal[] issuers, Socket socket) {
            return ALIAS;
        }

        @Override
        public String[] getClientAliases(String type, Principal[] issuers) {
            return new String[] {ALIAS};
        }

        @Override
        public @Nullable String chooseServerAlias(String type, Principal[] issuers, Socket socket) {
            return null;
        }

        @Override
        public String[] getServerAliases(String type, Principal[] issuers) {
            return new String[0];
        }

        @Override
        public X509Certificate[] getCertificateChain(String alias) {
            return new X509Certificate[] {certificate};
        }

        @Override
        public PrivateKey getPrivateKey(String alias) {
            return key;
        }
    }

    private record Pinned(String expected) implements X509TrustManager {
        @Override
        public void checkServerTrusted(X509Certificate[] chain, String type) throws CertificateException {
            if (!Base64.getEncoder()
                    .withoutPadding()
                    .encodeToString(chain[0].getEncoded())
                    .equals(expected)) {
                throw new CertificateException("The provider's certificate is not the one that it announced");
            }
        }

        @Override
        public void checkClientTrusted(X509Certificate[] chain, String type) throws CertificateException {
            throw new CertificateException("Loam is no server");
        }

        @Override
        public X509Certificate[] getAcceptedIssuers() {
            return new X509Certificate[0];
        }
    }
}
