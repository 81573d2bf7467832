package dev.loam.engine.eval;

import dev.loam.engine.address.Resource;
import dev.loam.engine.provider.Provider;
import dev.loam.engine.provider.ProviderSchema;
import dev.loam.engine.value.Value;
import java.time.Duration;
import java.time.Instant;
import java.util.Deque;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** The ephemeral resources that one walk has open. Each is renewed when its provider asks, until the walk ends. */
final class EphemeralResources {
    private final Deque<Lease> open = new java.util.concurrent.ConcurrentLinkedDeque<>();

    Value open(Instance instance, Value configuration) {
        Provider provider = instance.provider();
        ProviderSchema.ResourceType type = instance.resource().type();
        instance.complaints().accept(provider.validate(Resource.Mode.EPHEMERAL, type, configuration));
        Provider.Opened opened = instance.complaints().accept(provider.open(type, configuration));
        open.push(new Lease(provider, type, instance.complaints(), opened));
        return opened.object().value();
    }

    /** The last opened goes first, since it may have been made with an earlier one. */
    void closeAll() {
        open.forEach(Lease::close);
    }

    private static final class Lease {
        private static final Duration TIME_TO_CLOSE = Duration.ofSeconds(10);

        private final CountDownLatch ended = new CountDownLatch(1);
        private final Thread keeper;

        Lease(Provider provider, ProviderSchema.ResourceType type, Complaints complaints, Provider.Opened opened) {
            keeper = Thread.startVirtualThread(() -> Guard.leniently(complaints.warnings(), () -> {
                Provider.Opened latest = opened;
                try {
                    while (!endsBefore(latest.renewAt())) {
                        latest = complaints.accept(
                                provider.renew(type, latest.object().privateData()));
                    }
                } finally {
                    endsBefore(Optional.empty());
                    complaints.accept(
                            provider.closeEphemeral(type, latest.object().privateData()));
                }
            }));
        }

        void close() {
            ended.countDown();
            try {
                keeper.join(TIME_TO_CLOSE);
            } catch (InterruptedException _) {
                Thread.currentThread().interrupt();
            }
        }

        private boolean endsBefore(Optional<Instant> renewal) {
            try {
                return ended.await(
                        renewal.map(time ->
                                        Duration.between(Instant.now(), time).toMillis())
                                .orElse(Long.MAX_VALUE),
                        TimeUnit.MILLISECONDS);
            } catch (InterruptedException _) {
                return true;
            }
        }
    }
}
