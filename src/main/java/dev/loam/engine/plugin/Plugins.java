package dev.loam.engine.plugin;

import dev.loam.engine.address.ProviderSource;
import dev.loam.engine.cache.Recent;
import dev.loam.engine.diagnostic.Cancellation;
import dev.loam.engine.process.Children;
import dev.loam.engine.provider.ProviderFactory;
import dev.loam.engine.provider.ProviderPackage;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Runs provider packages over plugin protocols 5 and 6. One serves the whole process and holds its caches. */
public final class Plugins implements AutoCloseable {
    /** Hears of each call that reached a provider, under its protocol 6 name, and of each {@code Launch}. It must not block. */
    public interface Listener {
        void called(ProviderSource provider, String call, Duration duration, boolean answered);
    }

    /** How only the run that started a provider gets to call it. */
    public enum Guard {
        /** All runs are one user's. */
        NONE,
        MUTUAL_TLS,
        /** The sandbox where the kernel lets it guard sockets, which spares each launch its P-521 keys; mutual TLS elsewhere. */
        SANDBOX_OR_MUTUAL_TLS
    }

    /** @param largestReply in bytes */
    public record Settings(Guard guard, int largestReply, Duration handshakeTimeout) {
        /** For a process that runs one user's configuration. */
        public static Settings local() {
            return new Settings(Guard.NONE, Integer.MAX_VALUE, Duration.ofMinutes(1));
        }

        /** For a process that tenants share. */
        public static Settings shared() {
            return new Settings(Guard.MUTUAL_TLS, 64 << 20, Duration.ofMinutes(1));
        }

        public Settings withGuard(Guard other) {
            return new Settings(other, largestReply, handshakeTimeout);
        }
    }

    private final Settings settings;
    private final SchemaCache schemas;

    private final Recent<Fingerprint, Answers.Answer> answers = Answers.newStore();
    private volatile Listener listener = (_, _, _, _) -> {};
    private volatile Optional<CurrentObjects> current = Optional.empty();
    private @Nullable Transport transport;

    public Plugins(Path cacheDirectory, Settings settings) {
        this.settings = settings;
        this.schemas = new SchemaCache(cacheDirectory.resolve("schemas"));
    }

    /** Takes the place of any earlier listener, for the providers that start from now on. */
    public void listen(Listener newListener) {
        listener = newListener;
    }

    /**
     * @param memoryScope runs that pass the same text may reuse each other's Validate and Upgrade answers, so it must stand
     *     for one Stack with one environment
     */
    public ProviderFactory factory(
            ProviderPackage unpacked, Children children, String memoryScope, Cancellation cancellation) {
        return new PluginFactory(
                unpacked,
                schemas.slot(unpacked, children.context().environment(), memoryScope),
                new Answers(answers, current, memoryScope, unpacked.digest()),
                () -> new Launch(this, unpacked, children, cancellation).connect());
    }

    /** For a short-lived process: providers that start from now on are not asked to upgrade these again. */
    public void recall(CurrentObjects objects) {
        current = Optional.of(objects);
    }

    /** Starts gRPC in the background, for a short-lived process that has other work to do first. */
    public void prepare() {
        Thread.ofPlatform().daemon().start(this::transport);
    }

    Settings settings() {
        return settings;
    }

    Listener listener() {
        return listener;
    }

    /** Made on first use, so that its classes load while the first provider starts. */
    synchronized Transport transport() {
        if (transport == null) {
            transport = new Transport();
        }
        return transport;
    }

    @Override
    public synchronized void close() {
        if (transport != null) {
            transport.close();
        }
    }
}
