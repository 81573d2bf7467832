package dev.loam.engine.install;

import dev.loam.engine.diagnostic.Diagnostic;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;

/** The Java runtime's certificate authorities, and those of {@code SSL_CERT_FILE} and {@code SSL_CERT_DIR}. */
final class Trust {
    private static final Pattern PEM = Pattern.compile("-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----");

    private final Set<Certificate> authorities = new LinkedHashSet<>();

    Trust(Map<String, String> environment) {
        List<Path> files = new ArrayList<>();
        try {
            TrustManagerFactory standard = TrustManagerFactory.getInstance("PKIX");
            standard.init((KeyStore) null);
            authorities.addAll(List.of(((X509TrustManager) standard.getTrustManagers()[0]).getAcceptedIssuers()));
            Optional.ofNullable(environment.get("SSL_CERT_FILE"))
                    .filter(file -> !file.isEmpty())
                    .ifPresent(file -> files.add(Path.of(file)));
            for (String directory : environment.getOrDefault("SSL_CERT_DIR", "").split(":")) {
                if (!directory.isEmpty()) {
                    Disk.list(Path.of(directory)).stream()
                            .filter(Files::isRegularFile)
                            .filter(Files::isReadable)
                            .forEach(files::add);
                }
            }
            for (Path file : files) {
                authorities.addAll(certificates(Files.readString(file, StandardCharsets.ISO_8859_1)));
            }
        } catch (IOException | GeneralSecurityException failure) {
            throw new InstallException(
                    "Cannot read certificate authorities",
                    "Check SSL_CERT_FILE and SSL_CERT_DIR: " + InstallException.reason(failure) + ".");
        }
    }

    /** @param extra more authorities, as PEM */
    SSLContext context(Optional<String> extra) {
        try {
            List<Certificate> all = new ArrayList<>(certificates(extra.orElse("")));
            if (extra.isPresent() && all.isEmpty()) {
                throw new CertificateException("it has no BEGIN CERTIFICATE block");
            }
            all.addAll(authorities);
            KeyStore store = KeyStore.getInstance("PKCS12");
            store.load(null, null);
            for (Certificate authority : all) {
                store.setCertificateEntry(String.valueOf(store.size()), authority);
            }
            TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
            trust.init(store);
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, trust.getTrustManagers(), null);
            return context;
        } catch (IOException | GeneralSecurityException failure) {
            throw Diagnostic.error(
                            "Invalid certificate authority",
                            "ca.crt cannot be read: " + InstallException.reason(failure) + ".")
                    .exception();
        }
    }

    private static List<Certificate> certificates(String text) throws CertificateException {
        List<Certificate> found = new ArrayList<>();
        for (var block = PEM.matcher(text); block.find(); ) {
            found.add(CertificateFactory.getInstance("X.509")
                    .generateCertificate(
                            new ByteArrayInputStream(block.group().getBytes(StandardCharsets.ISO_8859_1))));
        }
        return found;
    }
}
