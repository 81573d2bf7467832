package dev.loam.kube.state;

import com.fasterxml.jackson.databind.JsonNode;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.time.Duration;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;

/** Tells a dead holder by how long this process has seen its Lease unchanged, so that no two clocks are compared. */
final class LockExpiry {
    static final String HOLDER_PREFIX = "loam-";

    private static final int MOST_FAILURES = 450;

    private record Sighting(JsonNode spec, long since) {}

    private final Cache<String, Sighting> sightings =
            Caffeine.newBuilder().expireAfterAccess(Duration.ofDays(1)).build();
    private final Set<String> ownHolders = ConcurrentHashMap.newKeySet();
    private final Set<String> followed = ConcurrentHashMap.newKeySet();

    /** A holder in this process is alive, however long the server has been away. */
    void opened(String holder) {
        ownHolders.add(holder);
    }

    void closed(String holder) {
        ownHolders.remove(holder);
    }

    /** Empty for a lock that is not Loam's, whatever an earlier holder left in the Lease. */
    Optional<Duration> timeLeft(KubeObject lease) {
        String holder = Leases.holder(lease).orElse("");
        if (!holder.startsWith(HOLDER_PREFIX)) {
            return Optional.empty();
        }
        Sighting now = new Sighting(lease.json().path("spec"), System.nanoTime());
        Sighting first = sightings
                .asMap()
                .merge(
                        lease.uid(),
                        now,
                        (last, _) -> last.spec().equals(now.spec()) && !ownHolders.contains(holder) ? last : now);
        return Optional.of(Leases.duration(lease).minusNanos(now.since() - first.since()));
    }

    /** Returns at once. tofu never takes over a lock, so a dead holder's is freed even if no apply comes to need it. */
    void freeIfAbandoned(Site site) {
        Thread.startVirtualThread(() -> {
            Set<String> holders = new HashSet<>();
            try {
                follow(site, holders);
            } finally {
                followed.removeAll(holders);
            }
        });
    }

    /** For a command, which has not been watching: returns once a holder of Loam's has renewed, unlocked or expired. */
    void outwait(Site site) {
        Optional<KubeObject> first = Leases.get(site);
        Optional<KubeObject> latest = first;
        while (latest.equals(first)
                && latest.flatMap(this::timeLeft).filter(Duration::isPositive).isPresent()) {
            LockSupport.parkNanos(site.settings().lockDuration().toNanos() / 16);
            latest = Leases.get(site);
        }
    }

    /** @param holders takes those that this thread follows, and no other therefore does */
    private void follow(Site site, Set<String> holders) {
        int failures = 0;
        while (failures < MOST_FAILURES) {
            try {
                Optional<KubeObject> lease = Leases.get(site);
                String holder = lease.flatMap(Leases::holder).orElse("");
                Optional<Duration> left = lease.flatMap(this::timeLeft);
                if (left.isEmpty()
                        || ownHolders.contains(holder)
                        || !(holders.contains(holder) || followed.add(holder))) {
                    return;
                }
                holders.add(holder);
                if (left.get().isPositive()) {
                    LockSupport.parkNanos(left.get().toNanos());
                } else if (Leases.breakLock(site, lease.orElseThrow())) {
                    return;
                }
            } catch (StateException _) {
                failures++;
                LockSupport.parkNanos(site.settings().lockDuration().toNanos());
            }
        }
    }
}
