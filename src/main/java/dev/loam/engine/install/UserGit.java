package dev.loam.engine.install;

import dev.loam.engine.diagnostic.Diagnostic;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.eclipse.jgit.errors.ConfigInvalidException;
import org.eclipse.jgit.lib.Config;
import org.eclipse.jgit.transport.NetRC;
import org.eclipse.jgit.transport.UrlConfig;
import org.eclipse.jgit.transport.sshd.SshdSessionFactoryBuilder;
import org.eclipse.jgit.transport.sshd.agent.AbstractConnector;
import org.eclipse.jgit.transport.sshd.agent.Connector;
import org.eclipse.jgit.transport.sshd.agent.ConnectorFactory;
import org.jspecify.annotations.Nullable;

/** The settings of the person at the local command: {@code ~/.ssh}, the SSH agent, {@code ~/.netrc} and {@code insteadOf}. */
record UserGit(Path home, Optional<String> agentSocket) {
    static UserGit of(Installer.Settings settings) {
        if (settings.confined()) {
            throw new IllegalStateException("A tenant's fetch must not use this process's credentials");
        }
        Map<String, String> environment = settings.environment();
        return new UserGit(
                Path.of(environment.getOrDefault("HOME", System.getProperty("user.home"))),
                Optional.ofNullable(environment.get("SSH_AUTH_SOCK")).filter(socket -> !socket.isEmpty()));
    }

    GitUrl rewrite(GitUrl url) throws IOException {
        StringBuilder text = new StringBuilder();
        for (Path file : List.of(home.resolve(".config/git/config"), home.resolve(".gitconfig"))) {
            if (Files.isRegularFile(file)) {
                text.append(new String(Files.readAllBytes(file), StandardCharsets.UTF_8))
                        .append('\n');
            }
        }
        try {
            Config config = new Config();
            config.fromText(text.toString());
            return GitUrl.parse(new UrlConfig(config).replace(url.text()));
        } catch (ConfigInvalidException malformed) {
            throw Diagnostic.error(
                            "Invalid Git configuration",
                            home.resolve(".gitconfig") + ": " + InstallException.reason(malformed))
                    .exception();
        }
    }

    Optional<String> netrc(String host) {
        Path file = home.resolve(".netrc");
        return Optional.ofNullable(Files.isRegularFile(file) ? new NetRC(file.toFile()).getEntry(host) : null)
                .filter(entry -> entry.login != null && entry.password != null)
                .map(entry -> Urls.basic(entry.login, new String(entry.password)));
    }

    GitSsh ssh(GitUrl url) {
        return new GitSsh(
                url.parts(),
                new SshdSessionFactoryBuilder()
                        .setHomeDirectory(home.toFile())
                        .setSshDirectory(home.resolve(".ssh").toFile())
                        .setPreferredAuthentications("publickey")
                        .setConnectorFactory(new Agents(agentSocket))
                        .build(null));
    }

    private record Agents(Optional<String> standardSocket)
            implements ConnectorFactory, ConnectorFactory.ConnectorDescriptor {
        @Override
        public Connector create(@Nullable String configured, File home) {
            return new Agent(Optional.ofNullable(configured)
                    .filter(socket -> !socket.isEmpty() && !socket.equals(getIdentityAgent()))
                    .or(() -> standardSocket));
        }

        @Override
        public boolean isSupported() {
            return true;
        }

        @Override
        public String getName() {
            return "unix-socket";
        }

        @Override
        public Collection<ConnectorDescriptor> getSupportedConnectors() {
            return List.of(this);
        }

        @Override
        public ConnectorDescriptor getDefaultConnector() {
            return this;
        }

        @Override
        public String getIdentityAgent() {
            return "SSH_AUTH_SOCK";
        }

        @Override
        public String getDisplayName() {
            return "SSH agent";
        }
    }

    private static final class Agent extends AbstractConnector {
        private final Optional<String> socket;
        private @Nullable SocketChannel channel;

        Agent(Optional<String> socket) {
            this.socket = socket;
        }

        @Override
        public boolean connect() {
            try {
                channel = socket.isPresent() ? SocketChannel.open(UnixDomainSocketAddress.of(socket.get())) : null;
                return channel != null;
            } catch (IOException gone) {
                return false;
            }
        }

        @Override
        public byte[] rpc(byte command, byte[] message) throws IOException {
            SocketChannel open = Objects.requireNonNull(channel);
            prepareMessage(command, message);
            Channels.newOutputStream(open).write(message);
            InputStream reply = Channels.newInputStream(open);
            return reply.readNBytes(toLength(command, reply.readNBytes(4)));
        }

        @Override
        public void close() throws IOException {
            if (channel != null) {
                channel.close();
            }
        }
    }
}
