package dev.loam.engine.install;

import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.DiagnosticException;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.PublicKey;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.sshd.client.config.hosts.KnownHostEntry;
import org.apache.sshd.common.NamedResource;
import org.apache.sshd.common.config.keys.FilePasswordProvider;
import org.apache.sshd.common.config.keys.KeyUtils;
import org.apache.sshd.common.config.keys.PublicKeyEntryResolver;
import org.apache.sshd.common.util.security.SecurityUtils;
import org.eclipse.jgit.transport.CredentialsProvider;
import org.eclipse.jgit.transport.URIish;
import org.eclipse.jgit.transport.sshd.ServerKeyDatabase;
import org.eclipse.jgit.transport.sshd.SshdSessionFactory;
import org.eclipse.jgit.transport.sshd.SshdSessionFactoryBuilder;
import org.jspecify.annotations.Nullable;

/** How to reach a repository over SSH. */
record GitSsh(URIish address, SshdSessionFactory sessions) {
    /** With the Secret's key and known hosts, and nothing of this process's own: no key, agent or SSH configuration. */
    static GitSsh withSecret(GitUrl url, Fetching fetching) throws IOException {
        Credentials credentials = fetching.credentials();
        Iterable<KeyPair> keys = keys(required(url, credentials, "identity"), credentials.gitLine(url, "password"));
        KnownKeys known = new KnownKeys(knownKeys(url, required(url, credentials, "known_hosts")));
        URIish address = url.parts().getUser() != null
                ? url.parts()
                : url.parts().setUser(credentials.gitLine(url, "username").orElse("git"));
        if (fetching.settings().confined()) {
            InetAddress[] checked = AddressRule.resolve(address.getHost(), InetAddress::getAllByName);
            address = address.setHost(Stream.of(checked)
                    .filter(Inet4Address.class::isInstance)
                    .findFirst()
                    .orElse(checked[0])
                    .getHostAddress());
        }
        File nowhere = fetching.settings().cacheDirectory().resolve("no-home").toFile();
        return new GitSsh(
                address,
                new SshdSessionFactoryBuilder()
                        .setHomeDirectory(nowhere)
                        .setSshDirectory(nowhere)
                        .setConfigStoreFactory((_, _, _) -> null)
                        .setConnectorFactory(null)
                        .setPreferredAuthentications("publickey")
                        .setDefaultKeysProvider(_ -> keys)
                        .setServerKeyDatabase((_, _) -> known)
                        .build(null));
    }

    /** A failure's reason as a sentence, with the cure for the two usual ones. */
    static String explain(Exception failure, GitUrl url) {
        String reason = InstallException.reason(failure);
        if (reason.contains("Server key did not validate")) {
            return "the server's host key is not in known_hosts. If the server's key was changed on purpose, update known_hosts.";
        }
        if (reason.contains("No more authentication methods")) {
            return "the server did not accept the SSH key.";
        }
        return reason.replace(url.text(), url.toString()).strip() + ".";
    }

    private static String required(GitUrl url, Credentials credentials, String key) {
        return credentials
                .git(url, key)
                .orElseThrow(() -> invalid(url
                        + " is reached over SSH, which needs the keys identity and known_hosts in the Secret of a Git source on the same server; "
                        + key + " is missing."));
    }

    private static Iterable<KeyPair> keys(String identity, Optional<String> passphrase) {
        Iterable<KeyPair> keys;
        try {
            keys = SecurityUtils.loadKeyPairIdentities(
                    null,
                    NamedResource.ofName("identity"),
                    new ByteArrayInputStream(identity.getBytes(StandardCharsets.UTF_8)),
                    passphrase.map(FilePasswordProvider::of).orElse(FilePasswordProvider.EMPTY));
        } catch (IOException | GeneralSecurityException | RuntimeException unreadable) {
            keys = null;
        }
        if (keys == null) {
            throw invalid("identity is not a private SSH key, or its passphrase is not in the key password.");
        }
        return keys;
    }

    private static List<PublicKey> knownKeys(GitUrl url, String knownHosts) {
        List<PublicKey> keys = new ArrayList<>();
        List<PublicKey> revoked = new ArrayList<>();
        for (String line : knownHosts.lines().toList()) {
            try {
                KnownHostEntry entry = KnownHostEntry.parseKnownHostEntry(line);
                if (entry != null
                        && entry.isHostMatch(url.parts().getHost(), url.sshPort())
                        && !"cert-authority".equals(entry.getMarker())) {
                    (entry.getMarker() == null ? keys : revoked)
                            .add(entry.getKeyEntry().resolvePublicKey(null, PublicKeyEntryResolver.FAILING));
                }
            } catch (IOException | GeneralSecurityException | RuntimeException unreadable) {
                // OpenSSH too passes over a line that it cannot read.
            }
        }
        keys.removeIf(key -> KeyUtils.findMatchingKey(key, revoked) != null);
        if (keys.isEmpty()) {
            throw invalid("known_hosts has no key for this server. \"ssh-keyscan -p " + url.sshPort() + " "
                    + url.parts().getHost() + "\" prints the lines to add.");
        }
        return keys;
    }

    private static DiagnosticException invalid(String detail) {
        return Diagnostic.error("Invalid Git Secret", detail).exception();
    }

    private record KnownKeys(List<PublicKey> keys) implements ServerKeyDatabase {
        @Override
        public List<PublicKey> lookup(String host, InetSocketAddress address, Configuration configuration) {
            return keys;
        }

        @Override
        public boolean accept(
                String host,
                InetSocketAddress address,
                PublicKey key,
                Configuration configuration,
                @Nullable CredentialsProvider prompts) {
            return KeyUtils.findMatchingKey(key, keys) != null;
        }
    }
}
