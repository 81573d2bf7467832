package dev.loam.kube.state;

import dev.loam.engine.state.LockInfo;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A lock that this process holds, and renews until it is released or lost. */
final class StateLock {
    private final Site site;
    private final String id = LockExpiry.HOLDER_PREFIX + UUID.randomUUID();
    private final Consumer<String> onLost;
    private final CompletableFuture<Boolean> released = new CompletableFuture<>();
    private final AtomicReference<@Nullable String> lostReason = new AtomicReference<>();
    private volatile long trustedUntil;
    private KubeObject lease;

    private StateLock(Site site, Consumer<String> onLost) {
        this.site = site;
        this.onLost = onLost;
        this.lease = Metadata.withTofuLabels(site.leases().blank(Leases.name(site)), site.spec());
    }

    static StateLock acquire(Site site, String operation, Consumer<String> onLost) {
        StateLock lock = new StateLock(site, onLost);
        site.expiry().opened(lock.id);
        try {
            lock.take(LockInfo.start(lock.id, operation, site.settings().identity(), ""));
        } catch (StateException failure) {
            site.expiry().closed(lock.id);
            // The holder may be dead, or be this one, whose reply was lost.
            site.expiry().freeIfAbandoned(site);
            throw failure;
        }
        // Not a virtual thread, which a busy apply could keep waiting.
        Thread.ofPlatform().daemon().name("state-lock").start(lock::renewUntilReleased);
        return lock;
    }

    String id() {
        return id;
    }

    synchronized Optional<StateOwner> owner() {
        return Metadata.owner(lease);
    }

    synchronized void claim() {
        if (!Metadata.claimed(lease, site.spec()).equals(lease)) {
            update(held -> Metadata.claimed(held, site.spec()));
        }
    }

    /** Returns if the lock is still held. Asks the server only if the last renewal is too old to say, as after a pause. */
    void confirm() {
        checkNotLost();
        if (System.nanoTime() - trustedUntil > 0) {
            synchronized (this) {
                if (System.nanoTime() - trustedUntil > 0) {
                    renew();
                }
            }
        }
    }

    /** Returns if nobody else has held the lock up to this moment. */
    synchronized void renew() {
        checkNotLost();
        long started = System.nanoTime();
        update(this::renewed);
        trust(started);
    }

    StateException.Changed lose(String reason) {
        if (lostReason.compareAndSet(null, reason) && !released.isDone()) {
            Thread.startVirtualThread(() -> onLost.accept(reason));
        }
        return new StateException.Changed(reason);
    }

    boolean isReleased() {
        return released.isDone();
    }

    boolean isLost() {
        return lostReason.get() != null;
    }

    synchronized void release() {
        if (released.complete(true)) {
            site.expiry().closed(id);
            try {
                update(Leases::freed);
            } catch (StateException.Changed _) {
                // It is another's to free.
            } catch (StateException failure) {
                Log.warn("Could not unlock " + site.name() + ". " + failure.detail());
                site.expiry().freeIfAbandoned(site);
            }
            lose("The lock was released.");
        }
    }

    synchronized void delete() {
        renew();
        if (!site.leases().discardIfUnchanged(lease)) {
            throw site.leases().contended(lease.name());
        }
        released.complete(true);
        site.expiry().closed(id);
    }

    private void take(LockInfo info) {
        KubeObject blank = lease;
        for (int attempt = 0; attempt < Shelf.ATTEMPTS; attempt++) {
            long started = System.nanoTime();
            KubeObject found = site.leases().get(blank.name()).orElse(blank);
            if (found.isBeingDeleted() && found.isProtected() && !site.isNamespaceTerminating()) {
                site.leases().saveMetadata(found.withProtection(false));
                continue;
            }
            boolean isAnothers =
                    Leases.holder(found).filter(holder -> !holder.equals(id)).isPresent();
            if (isAnothers
                    && site.expiry().timeLeft(found).map(Duration::isPositive).orElse(true)) {
                throw Leases.refusal(site, found);
            }
            if (isAnothers) {
                Leases.shutOutHolder(site);
            }
            Optional<KubeObject> saved = site.leases()
                    .save(renewed(Leases.described(found, info)))
                    .or(() -> site.leases()
                            .get(blank.name())
                            .filter(latest -> Leases.holder(latest).equals(Optional.of(id))));
            if (saved.isPresent()) {
                lease = saved.get();
                trust(started);
                return;
            }
        }
        throw site.leases().contended(blank.name());
    }

    private void update(UnaryOperator<KubeObject> change) {
        for (int attempt = 0; attempt < Shelf.ATTEMPTS; attempt++) {
            KubeObject wanted = change.apply(lease);
            Optional<KubeObject> saved = site.leases().save(wanted);
            if (saved.isPresent()) {
                lease = saved.get();
                return;
            }
            Optional<KubeObject> latest = site.leases().get(lease.name());
            if (!latest.flatMap(Leases::holder).equals(Optional.of(id))) {
                throw lose(latest.filter(taken -> Leases.holder(taken).isPresent())
                        .map(taken -> "The lock on %s was taken over by %s."
                                .formatted(site.name(), Leases.info(taken).describe()))
                        .orElse("The lock on %s expired or was broken.".formatted(site.name())));
            }
            lease = latest.orElseThrow();
            if (isAlready(wanted)) {
                return;
            }
        }
        throw site.leases().contended(lease.name());
    }

    /** As after a write whose reply was lost. */
    private boolean isAlready(KubeObject wanted) {
        return Stream.of("/spec/renewTime", "/metadata/annotations", "/metadata/finalizers")
                .allMatch(field -> lease.json().at(field).equals(wanted.json().at(field)));
    }

    private KubeObject renewed(KubeObject old) {
        return Leases.renewed(old, id, site.settings().lockDuration());
    }

    private void trust(long since) {
        trustedUntil = since + site.settings().lockDuration().toNanos() * 3 / 4;
    }

    private void renewUntilReleased() {
        long pause = site.settings().lockDuration().toMillis() / 4;
        while (!released.copy()
                        .completeOnTimeout(false, pause, TimeUnit.MILLISECONDS)
                        .join()
                && !isLost()) {
            try {
                renew();
            } catch (StateException _) {
                // The next write or change finds out, and waits or fails.
            }
        }
    }

    private void checkNotLost() {
        String reason = lostReason.get();
        if (reason != null) {
            throw new StateException.Changed(reason);
        }
    }
}
