package dev.loam.kube.state;

import dev.loam.engine.state.LockInfo;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Optional;

/** The Lease of tofu's lock, to which Loam adds a duration and renewals. */
final class Leases {
    private static final String INFO = "app.terraform.io/lock-info";
    private static final String HOLDER = "holderIdentity";
    private static final String DURATION = "leaseDurationSeconds";
    private static final DateTimeFormatter MICROSECONDS =
            DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSSSS'Z'").withZone(ZoneOffset.UTC);

    private Leases() {}

    static String name(Site site) {
        return "lock-" + site.name();
    }

    static Optional<KubeObject> get(Site site) {
        return site.leases().get(name(site));
    }

    /** Even the empty string is a holder to tofu. */
    static Optional<String> holder(KubeObject lease) {
        return Optional.ofNullable(lease.json().path("spec").path(HOLDER).textValue());
    }

    static Duration duration(KubeObject lease) {
        return Duration.ofSeconds(lease.json().path("spec").path(DURATION).asLong());
    }

    static LockInfo info(KubeObject lease) {
        return LockInfo.parse(lease.annotation(INFO));
    }

    static KubeObject described(KubeObject lease, LockInfo info) {
        return lease.withAnnotation(INFO, info.toJson());
    }

    static KubeObject renewed(KubeObject lease, String holder, Duration duration) {
        return lease.edit(json -> json.withObjectProperty("spec")
                .put(HOLDER, holder)
                .put(DURATION, duration.toSeconds())
                .put("renewTime", MICROSECONDS.format(Instant.now())));
    }

    static KubeObject freed(KubeObject lease) {
        return lease.withAnnotation(INFO, "")
                .edit(json ->
                        json.withObjectProperty("spec").remove(List.of(HOLDER, DURATION, "acquireTime", "renewTime")));
    }

    /** Frees another's lock. Says whether it did, which it does not if the Lease has changed since it was read. */
    static boolean breakLock(Site site, KubeObject lease) {
        shutOutHolder(site);
        return site.leases().save(freed(lease)).isPresent();
    }

    /**
     * Fails any write that a paused holder has still to send. Otherwise it could land after tofu, which writes without a
     * condition, has read the state.
     */
    static void shutOutHolder(Site site) {
        StateKind kind = site.spec().kind();
        Shelf shelf = site.shelf(site.shelf(kind).getMetadata(site.name()).isPresent() ? kind : kind.other());
        shelf.changeMetadata(
                site.name(),
                head -> head.label(Metadata.STATE_LABEL).isEmpty()
                        ? head
                        : head.withAnnotation(Head.FENCE, Names.random()));
    }

    static StateException.Locked refusal(Site site, KubeObject lease) {
        LockInfo info = info(lease);
        Optional<Duration> freeIn = site.expiry().timeLeft(lease).map(left -> left.plusMillis(100));
        String cure = freeIn.isPresent()
                ? "It frees itself within %d s if that holder has died."
                        .formatted(duration(lease).toSeconds())
                : "If that run has died, free the lock with `loam state unlock` or `tofu force-unlock %s`."
                        .formatted(holder(lease).orElse(""));
        return new StateException.Locked(
                "%s is locked by %s. %s".formatted(site.name(), info.describe(), cure), freeIn);
    }
}
