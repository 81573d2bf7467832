package dev.loam.engine.eval;

import dev.loam.engine.address.InstanceKey;
import dev.loam.engine.address.ProviderBlock;
import dev.loam.engine.address.ProviderInstance;
import dev.loam.engine.address.ProviderSource;
import dev.loam.engine.analysis.CompiledProvider;
import dev.loam.engine.cache.Once;
import dev.loam.engine.config.ProviderDeclaration;
import dev.loam.engine.diagnostic.Cancellation;
import dev.loam.engine.diagnostic.Diagnostics;
import dev.loam.engine.provider.Provider;
import dev.loam.engine.value.Marks;
import dev.loam.engine.value.Value;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The providers of one walk. Each is started and configured when it is first needed, and all end with the walk. */
public final class ProviderPool implements AutoCloseable {
    private static final Duration TIME_TO_STOP = Duration.ofSeconds(15);

    private final RunContext context;
    private final Diagnostics warnings;
    private final Map<ProviderBlock, Once<Map<InstanceKey, Value>>> declared = new ConcurrentHashMap<>();
    private final Map<ProviderInstance, Value> undeclared = new ConcurrentHashMap<>();
    private final Map<ProviderInstance, Once<Provider>> configured = new ConcurrentHashMap<>();
    private final Map<ProviderInstance, Value> configurations = new ConcurrentHashMap<>();
    private final Map<ProviderSource, Once<Provider>> unconfigured = new ConcurrentHashMap<>();
    private final Map<ProviderSource, Provider> returnable = new ConcurrentHashMap<>();
    private final Queue<Provider> running = new ConcurrentLinkedQueue<>();
    private final CountDownLatch closed = new CountDownLatch(1);
    private final Cancellation.Registration onCancel;

    /** @param patience how long running calls may go on after a cancellation before they are asked to stop */
    ProviderPool(RunContext context, Diagnostics warnings, Duration patience) {
        this.context = context;
        this.warnings = warnings;
        this.onCancel = context.cancellation().onCancel(() -> windDown(patience));
    }

    void declare(ProviderBlock block, Supplier<Map<InstanceKey, Value>> instances) {
        declared.put(block, new Once<>(instances));
    }

    /** Serves objects whose provider instance has left the configuration. */
    public void revive(ProviderInstance instance, Value configuration) {
        undeclared.putIfAbsent(instance, configuration);
    }

    /** Whether the walk has come past the block, so that its configuration can be evaluated. */
    public boolean isReached(ProviderBlock block) {
        return declared.containsKey(block);
    }

    public Set<InstanceKey> keys(ProviderBlock block) {
        return instances(block).keySet();
    }

    public Provider get(ProviderInstance instance) {
        return configured
                .computeIfAbsent(instance, _ -> new Once<>(() -> configure(instance)))
                .get();
    }

    Provider unconfigured(ProviderSource source) {
        return unconfigured
                .computeIfAbsent(
                        source,
                        _ -> new Once<>(() -> {
                            Provider provider = context.providers().start(source);
                            returnable.put(source, provider);
                            return provider;
                        }))
                .get();
    }

    /** What each provider that was started was given. */
    public Map<ProviderInstance, Value> configurations() {
        return Map.copyOf(configurations);
    }

    @Override
    public void close() {
        onCancel.close();
        closed.countDown();
        running.forEach(Provider::close);
        returnable.forEach(context.providers()::takeBack);
    }

    public Map<InstanceKey, Value> instances(ProviderBlock block) {
        Once<Map<InstanceKey, Value>> instances = declared.get(block);
        return instances == null ? Map.of() : instances.get();
    }

    private Provider configure(ProviderInstance instance) {
        context.cancellation().check();
        Value configuration = Objects.requireNonNull(
                instances(instance.block()).getOrDefault(instance.key(), undeclared.get(instance)));
        Provider provider = context.providers().start(instance.source());
        running.add(provider);
        Optional<CompiledProvider> block =
                Optional.ofNullable(context.graph().providers().get(instance.block()));
        Complaints complaints = new Complaints(
                instance,
                block.flatMap(CompiledProvider::body),
                block.flatMap(CompiledProvider::declaration).map(ProviderDeclaration::range),
                warnings);
        Value bare = Marks.strip(configuration);
        complaints.accept(provider.validateConfiguration(bare));
        complaints.accept(provider.configure(bare));
        configurations.put(instance, configuration);
        return provider;
    }

    private void windDown(Duration patience) {
        try {
            if (!closed.await(patience.toMillis(), TimeUnit.MILLISECONDS)) {
                all().forEach(provider -> Thread.startVirtualThread(provider::stop));
            }
            if (!closed.await(TIME_TO_STOP.toMillis(), TimeUnit.MILLISECONDS)) {
                all().forEach(Provider::close);
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    private Stream<Provider> all() {
        return Stream.concat(running.stream(), returnable.values().stream());
    }
}
