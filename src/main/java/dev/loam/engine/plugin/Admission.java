package dev.loam.engine.plugin;

import dev.loam.engine.cache.Recent;
import dev.loam.engine.diagnostic.Cancellation;
import dev.loam.engine.process.Children;
import dev.loam.engine.provider.ProviderPackage;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Makes runs with large providers wait their turn for memory. A run is admitted once, with what it needed last time. One
 * that then needs more goes ahead of the queue; if that does not fit either, and no admitted run could free anything, or it
 * has waited long, it passes the budget. So a run that holds a provider never waits for ever.
 */
final class Admission {
    private static final long MIB = 1 << 20;
    /** Smaller providers never wait: the number of runs at a time bounds them. */
    private static final long LARGE = 48 * MIB;

    private static final int INSTANCES_ASSUMED = 3;
    private static final Duration LONGEST_WAIT_WHILE_HOLDING = Duration.ofMinutes(1);

    private static final class Share {
        long reserved;
        long inUse;
        long peak;
        int waiting;
        boolean pastBudget;
    }

    private final long budget;
    private final Map<Children, Share> shares = new LinkedHashMap<>();
    private final Recent<String, Long> peaks = new Recent<>(10_000, _ -> 1);

    Admission(long budget) {
        this.budget = budget;
    }

    /** What the container, or else the machine, has beside the heap, the rest of the JVM and the small providers. */
    static long defaultBudget() {
        long total = java.lang.management.ManagementFactory.getPlatformMXBean(
                        com.sun.management.OperatingSystemMXBean.class)
                .getTotalMemorySize();
        return Math.max(total / 8, total - Runtime.getRuntime().maxMemory() - 256 * MIB);
    }

    /** A provider's private memory grows with its code: 8 MiB for the smallest, 115 MiB and more for aws. */
    static long estimate(ProviderPackage unpacked) {
        return 16 * MIB + Math.min(unpacked.executable().toFile().length() / 4, 200 * MIB);
    }

    /** Returns, when the run may start a process of this size, what to call when that process has ended. */
    Runnable admit(Children run, String scope, long size, Cancellation cancellation) {
        if (size < LARGE || budget == Long.MAX_VALUE) {
            return () -> {};
        }
        Share share = shareOf(run);
        run.onClose(() -> leave(run, scope));
        try (var _ = cancellation.onCancel(this::wake)) {
            await(share, size, Math.min(budget, peaks.get(scope).orElse(size * INSTANCES_ASSUMED)), cancellation);
        }
        return () -> release(share, size);
    }

    private synchronized Share shareOf(Children run) {
        return shares.computeIfAbsent(run, _ -> new Share());
    }

    private synchronized void await(Share share, long size, long expected, Cancellation cancellation) {
        long began = System.nanoTime();
        share.waiting++;
        try {
            while (shares.containsValue(share)) {
                cancellation.check();
                long wanted = Math.max(share.inUse + size, share.reserved == 0 ? expected : share.reserved);
                if (mayHave(share, wanted, Duration.ofNanos(System.nanoTime() - began))) {
                    boolean grew = wanted > share.reserved;
                    share.reserved = wanted;
                    share.pastBudget |= shares.values().stream()
                                            .mapToLong(each -> each.reserved)
                                            .sum()
                                    > budget
                            && grew;
                    share.inUse += size;
                    share.peak = Math.max(share.peak, share.inUse);
                    return;
                }
                wait(1000);
            }
        } catch (InterruptedException interrupted) {
            throw new IllegalStateException(interrupted);
        } finally {
            share.waiting--;
            notifyAll();
        }
    }

    private boolean mayHave(Share share, long wanted, Duration waited) {
        List<Share> admitted = shares.values().stream()
                .filter(other -> other != share && other.reserved > 0)
                .toList();
        boolean fits = admitted.isEmpty()
                || admitted.stream().mapToLong(other -> other.reserved).sum() + wanted <= budget;
        if (share.reserved > 0) {
            return fits
                    || wanted <= share.reserved
                    || share.pastBudget
                    || admitted.stream().allMatch(other -> other.waiting > 0 && !other.pastBudget)
                    || waited.compareTo(LONGEST_WAIT_WHILE_HOLDING) > 0;
        }
        boolean first =
                shares.values().stream().takeWhile(other -> other != share).allMatch(other -> other.waiting == 0);
        return fits && first && admitted.stream().allMatch(other -> other.waiting == 0);
    }

    private synchronized void release(Share share, long size) {
        share.inUse -= size;
        notifyAll();
    }

    private synchronized void leave(Children run, String scope) {
        Share share = shares.remove(run);
        if (share != null && share.peak > 0) {
            peaks.put(scope, share.peak);
        }
        notifyAll();
    }

    private synchronized void wake() {
        notifyAll();
    }
}
