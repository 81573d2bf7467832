package dev.loam.engine.plugin;

import dev.loam.engine.diagnostic.Cancellation;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.process.Child;
import dev.loam.engine.process.Children;
import dev.loam.engine.process.PinnedFile;
import dev.loam.engine.provider.ProviderPackage;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** Starts one provider process and connects to it. */
final class Launch {
    private static final String COOKIE = "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2";

    /** The size of an executable whose heap is small enough to grow fivefold. */
    private static final long SMALL_PROVIDER = 64 << 20;

    private final Plugins plugins;
    private final ProviderPackage unpacked;
    private final Children children;
    private final Cancellation cancellation;
    /** Empty if none will come. */
    private final CompletableFuture<String> handshakeLine = new CompletableFuture<>();

    Launch(Plugins plugins, ProviderPackage unpacked, Children children, Cancellation cancellation) {
        this.plugins = plugins;
        this.unpacked = unpacked;
        this.children = children;
        this.cancellation = cancellation;
    }

    Connection connect() {
        long began = System.nanoTime();
        Child child = null;
        boolean connected = false;
        try {
            Optional<MutualTls> tls = needsTls() ? Optional.of(new MutualTls()) : Optional.empty();
            child = children.start(
                    unpacked.executable(), unpacked.directory(), folder -> environment(folder, tls), this::printed);
            var _ = child.exitCode().thenRun(() -> handshakeLine.complete(""));
            Transport transport = plugins.transport();
            Handshake handshake = Handshake.parse(awaitHandshake(child));
            Path socket = isShared() ? ownSocket(child, handshake.socket()) : handshake.socket();
            Connection connection = new Connection(
                    unpacked.source(),
                    child,
                    transport.connect(socket, handshake, tls, plugins.settings().largestReply()),
                    handshake.protocol(),
                    cancellation,
                    plugins.listener());
            children.onClose(connection::close);
            connection.drainPrinted();
            connected = true;
            return connection;
        } catch (IOException failure) {
            throw Diagnostic.error(
                            "Failed to start provider",
                            "Provider %s %s did not start. %s%s"
                                    .formatted(
                                            unpacked.source(),
                                            unpacked.version(),
                                            failure.getMessage(),
                                            child == null ? "" : Connection.lastOutput(child)))
                    .exception();
        } finally {
            plugins.listener()
                    .called(unpacked.source(), "Launch", Duration.ofNanos(System.nanoTime() - began), connected);
            if (child != null && !connected) {
                child.kill();
            }
        }
    }

    private boolean isShared() {
        return plugins.settings().guard() != Plugins.Guard.NONE;
    }

    private boolean needsTls() {
        return switch (plugins.settings().guard()) {
            case NONE -> false;
            case MUTUAL_TLS -> true;
            case SANDBOX_OR_MUTUAL_TLS -> !children.isolatesSockets();
        };
    }

    /** Otherwise a provider could name another's socket, or link to it, and have Loam make calls there. */
    private Path ownSocket(Child child, Path named) throws IOException {
        Optional<PinnedFile> socket = PinnedFile.of(named);
        socket.ifPresent(file -> children.onClose(file::close));
        if (socket.isEmpty() || !socket.get().location().startsWith(child.temporaryFolder())) {
            throw new IOException("Its socket is not in the folder that it was given.");
        }
        return socket.get().handle();
    }

    private String awaitHandshake(Child child) throws IOException {
        Duration patience = plugins.settings().handshakeTimeout();
        String line;
        try (var _ = cancellation.onCancel(() -> handshakeLine.complete(""))) {
            line = handshakeLine
                    .completeOnTimeout("", patience.toMillis(), TimeUnit.MILLISECONDS)
                    .join();
        }
        cancellation.check();
        if (line.isEmpty()) {
            throw new IOException(
                    child.exitCode().isDone()
                            ? "It ended with exit code %d before the plugin handshake."
                                    .formatted(child.exitCode().join())
                            : "It gave no plugin handshake within %d seconds.".formatted(patience.toSeconds()));
        }
        return line;
    }

    private void printed(String line) {
        if (!handshakeLine.isDone() && Handshake.is(line)) {
            handshakeLine.complete(line);
        } else if (!isShared() && wantsLogs()) {
            // Logs hold secrets, so only a user's own command shows them.
            System.err.println(unpacked.source().type() + ": " + line.replaceAll("\\p{Cc}", " "));
        }
    }

    private boolean wantsLogs() {
        return children.context().environment().entrySet().stream()
                .anyMatch(variable -> variable.getKey().startsWith("TF_LOG")
                        && !variable.getKey().equals("TF_LOG_PATH")
                        && !variable.getValue().isEmpty()
                        && !variable.getValue().equalsIgnoreCase("off"));
    }

    private Map<String, String> environment(Path temporaryFolder, Optional<MutualTls> tls) {
        Map<String, String> added = new HashMap<>();
        // A short life is better spent on less collecting, and in the sandbox Go cannot see the container's CPU limit.
        added.put("GOGC", unpacked.executable().toFile().length() < SMALL_PROVIDER ? "400" : "200");
        added.put("GOMAXPROCS", Integer.toString(Runtime.getRuntime().availableProcessors()));
        added.keySet().removeAll(children.context().environment().keySet());
        if (!wantsLogs()) {
            added.put("TF_LOG_SDK", "off");
            added.put(
                    "TF_LOG_PROVIDER_"
                            + unpacked.source().type().toUpperCase(Locale.ROOT).replace('-', '_'),
                    "off");
        }
        added.put("TF_PLUGIN_MAGIC_COOKIE", COOKIE);
        added.put("PLUGIN_PROTOCOL_VERSIONS", "5,6");
        added.put("PLUGIN_CLIENT_CERT", tls.map(MutualTls::certificatePem).orElse(""));
        added.put("PLUGIN_MULTIPLEX_GRPC", "");
        added.put("PLUGIN_UNIX_SOCKET_DIR", temporaryFolder.toString());
        added.put("TMPDIR", temporaryFolder.toString());
        return added;
    }
}
