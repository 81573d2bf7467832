package dev.loam.kube.state;

import com.fasterxml.jackson.databind.JsonNode;
import dev.loam.engine.state.LockInfo;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A held lock: tofu's Lease, which Loam also renews. */
final class StateLock {
    private static final String INFO = "app.terraform.io/lock-info";
    private static final String EXPIRING_PREFIX = "loam-";
    private static final String HOLDER = "holderIdentity";
    private static final int FREEING_ATTEMPTS = 720;
    private static final DateTimeFormatter MICROSECONDS =
            DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSSSS'Z'").withZone(ZoneOffset.UTC);

    private final Site site;
    private final String id = EXPIRING_PREFIX + UUID.randomUUID();
    private final Consumer<String> onLost;
    private final CompletableFuture<Boolean> released = new CompletableFuture<>();
    private final AtomicReference<@Nullable String> lostReason = new AtomicReference<>();
    private volatile long trustedUntil;
    private KubeObject lease;

    private StateLock(Site site, Consumer<String> onLost) {
        this.site = site;
        this.onLost = onLost;
        this.lease = Metadata.withTofuLabels(site.leases().blank(name(site)), site.spec());
    }

    static String name(Site site) {
        return "lock-" + site.name();
    }

    static StateLock acquire(Site site, String operation, Consumer<String> onLost) {
        StateLock lock = new StateLock(site, onLost);
        lock.take(LockInfo.start(lock.id, operation, site.settings().identity(), ""));
        // Not a virtual thread, which a busy apply could keep waiting.
        Thread.ofPlatform().daemon().name("state-lock").start(lock::renewUntilReleased);
        return lock;
    }

    /** Even the empty string is a holder to tofu. */
    static Optional<String> holder(KubeObject lease) {
        return Optional.ofNullable(lease.json().path("spec").path(HOLDER).textValue());
    }

    static LockInfo info(KubeObject lease) {
        return LockInfo.parse(lease.annotation(INFO));
    }

    /** Empty for a lock that is not Loam's, whatever times an earlier holder left in the Lease. */
    static Optional<Duration> timeLeft(KubeObject lease) {
        JsonNode spec = lease.json().path("spec");
        if (!spec.path(HOLDER).asText().startsWith(EXPIRING_PREFIX) || !spec.hasNonNull("renewTime")) {
            return Optional.empty();
        }
        Instant end = Instant.parse(spec.path("renewTime").asText())
                .plusSeconds(spec.path("leaseDurationSeconds").asLong());
        return Optional.of(Duration.between(Instant.now(), end));
    }

    static KubeObject freed(KubeObject lease) {
        return lease.withAnnotation(INFO, "")
                .edit(json -> json.withObjectProperty("spec")
                        .remove(List.of(HOLDER, "leaseDurationSeconds", "acquireTime", "renewTime")));
    }

    /** tofu never takes over a lock, so a dead holder's is freed even if no apply comes to need it. */
    static void freeIfAbandoned(Site site) {
        site.leases()
                .get(name(site))
                .ifPresent(lease -> timeLeft(lease)
                        .ifPresent(left -> CompletableFuture.delayedExecutor(
                                        left.toMillis() + 1, TimeUnit.MILLISECONDS, Thread::startVirtualThread)
                                // It takes effect only if the Lease has not been renewed since.
                                .execute(() -> Log.attempt(
                                        "free an abandoned lock",
                                        () -> site.leases().save(freed(lease))))));
    }

    static StateException.Locked lockedBy(Site site, KubeObject lease) {
        LockInfo info = info(lease);
        Optional<Duration> freeIn = timeLeft(lease).map(left -> left.plusMillis(100));
        String cure = freeIn.isPresent()
                ? "It frees itself within %d s if that holder has died."
                        .formatted(lease.json().at("/spec/leaseDurationSeconds").asLong())
                : "If that run has died, free the lock with `loam state unlock` or `tofu force-unlock %s`."
                        .formatted(holder(lease).orElse(""));
        return new StateException.Locked(
                "%s is locked by %s. %s".formatted(site.name(), info.describe(), cure), info.who(), freeIn);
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
            try {
                update(StateLock::freed);
            } catch (StateException.Changed _) {
                // It is another's to free.
            } catch (StateException failure) {
                Log.warn("Could not unlock " + site.name() + ". " + failure.detail());
                Thread.startVirtualThread(this::keepFreeing);
            }
            lose("The lock was released.");
        }
    }

    synchronized void delete() {
        renew();
        released.complete(true);
        site.leases().discardIfUnchanged(lease);
    }

    /** Loam could take the lock once it has expired, but tofu would be shut out until then. */
    private void keepFreeing() {
        for (int attempt = 0; attempt < FREEING_ATTEMPTS; attempt++) {
            LockSupport.parkNanos(site.settings().lockDuration().toNanos() / 4);
            try {
                site.leases()
                        .get(name(site))
                        .filter(latest -> holder(latest).equals(Optional.of(id)))
                        .ifPresent(latest -> site.leases().save(freed(latest)));
                return;
            } catch (StateException _) {
                // The server is still away.
            }
        }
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
                    holder(found).filter(holder -> !holder.equals(id)).isPresent();
            if (isAnothers && timeLeft(found).map(Duration::isPositive).orElse(true)) {
                throw lockedBy(site, found);
            }
            Optional<KubeObject> saved = site.leases()
                    .save(renewed(found.withAnnotation(INFO, info.toJson())))
                    .or(() -> site.leases()
                            .get(blank.name())
                            .filter(latest -> holder(latest).equals(Optional.of(id))));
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
            if (!latest.flatMap(StateLock::holder).equals(Optional.of(id))) {
                throw lose(latest.filter(taken -> holder(taken).isPresent())
                        .map(taken -> "The lock on %s was taken over by %s."
                                .formatted(site.name(), info(taken).describe()))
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
        return old.edit(json -> json.withObjectProperty("spec")
                .put(HOLDER, id)
                .put("leaseDurationSeconds", site.settings().lockDuration().toSeconds())
                .put("renewTime", MICROSECONDS.format(Instant.now())));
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
