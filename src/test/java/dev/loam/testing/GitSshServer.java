package dev.loam.testing;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import org.apache.sshd.common.config.keys.KeyUtils;
import org.apache.sshd.common.config.keys.PublicKeyEntry;
import org.apache.sshd.common.config.keys.writer.openssh.OpenSSHKeyEncryptionContext;
import org.apache.sshd.common.config.keys.writer.openssh.OpenSSHKeyPairResourceWriter;
import org.apache.sshd.common.keyprovider.KeyPairProvider;
import org.apache.sshd.server.SshServer;
import org.apache.sshd.server.command.AbstractCommandSupport;

/** Runs the real {@code git upload-pack} for the user git, who must have {@link #identity}. */
public final class GitSshServer implements AutoCloseable {
    private final SshServer server = SshServer.setUpDefaultServer();
    private final KeyPair hostKey = newKey();
    private final KeyPair userKey = newKey();

    public GitSshServer(GitServer repositories) throws IOException {
        server.setHost("127.0.0.1");
        server.setKeyPairProvider(KeyPairProvider.wrap(hostKey));
        server.setPublickeyAuthenticator(
                (user, key, _) -> user.equals("git") && KeyUtils.compareKeys(key, userKey.getPublic()));
        server.setCommandFactory((_, line) -> new UploadPack(line, repositories.root()));
        server.start();
    }

    public String url(String repository) {
        return "ssh://git@127.0.0.1:" + server.getPort() + "/" + repository;
    }

    public String identity() {
        return privateKey(userKey, "");
    }

    public String identity(String passphrase) {
        return privateKey(userKey, passphrase);
    }

    public String knownHosts() {
        return knownHosts(hostKey);
    }

    public String knownHosts(KeyPair key) {
        return "[127.0.0.1]:" + server.getPort() + " " + PublicKeyEntry.toString(key.getPublic()) + "\n";
    }

    public static KeyPair newKey() {
        try {
            return KeyUtils.generateKeyPair(KeyPairProvider.SSH_ED25519, 256);
        } catch (GeneralSecurityException failure) {
            throw new IllegalStateException(failure);
        }
    }

    public static String privateKey(KeyPair key, String passphrase) {
        OpenSSHKeyEncryptionContext encryption = new OpenSSHKeyEncryptionContext();
        encryption.setPassword(passphrase);
        encryption.setCipherType("256");
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        try {
            OpenSSHKeyPairResourceWriter.INSTANCE.writePrivateKey(
                    key, "", passphrase.isEmpty() ? null : encryption, text);
        } catch (IOException | GeneralSecurityException failure) {
            throw new IllegalStateException(failure);
        }
        return text.toString(StandardCharsets.UTF_8);
    }

    @Override
    public void close() throws IOException {
        server.stop(true);
    }

    private static final class UploadPack extends AbstractCommandSupport {
        private final Path root;

        UploadPack(String line, Path root) {
            super(line, null);
            this.root = root;
        }

        @Override
        public void run() {
            ProcessBuilder builder = new ProcessBuilder(
                            "git", "upload-pack", root + getCommand().split("'")[1])
                    .redirectError(ProcessBuilder.Redirect.DISCARD);
            builder.environment().putAll(GitServer.ENVIRONMENT);
            builder.environment().put("GIT_PROTOCOL", getEnvironment().getEnv().getOrDefault("GIT_PROTOCOL", ""));
            try {
                Process process = builder.start();
                Thread.ofPlatform().daemon().start(() -> pump(getInputStream(), process.getOutputStream()));
                pump(process.getInputStream(), getOutputStream());
                onExit(process.waitFor());
            } catch (IOException | InterruptedException failure) {
                onExit(1);
            }
        }

        private static void pump(java.io.InputStream from, OutputStream to) {
            try (to) {
                byte[] buffer = new byte[8192];
                for (int read = from.read(buffer); read >= 0; read = from.read(buffer)) {
                    to.write(buffer, 0, read);
                    to.flush();
                }
            } catch (IOException hungUp) {
                // The other end has gone.
            }
        }
    }
}
