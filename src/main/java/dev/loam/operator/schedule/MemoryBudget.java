package dev.loam.operator.schedule;

import dev.loam.engine.cache.Recent;
import dev.loam.engine.diagnostic.Cancellation;
import dev.loam.engine.process.Launcher;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * Makes runs with large providers wait their turn for memory, going by estimates.
 *
 * <p>A run is admitted once, with what it needed last time. The namespace that holds the least goes first, and one that already
 * holds memory leaves room for another. When the queue stands still behind long runs, a namespace that holds nothing gets its
 * equal share although that passes the budget.
 *
 * <p>An admitted run that needs more goes ahead of the queue. If that does not fit, and no other run could free anything or it
 * has waited long, it passes the budget too. So a run that holds a provider never waits for ever.
 */
public final class MemoryBudget {
    private static final long MIB = 1 << 20;

    /** Smaller providers never wait: the number of runs at a time bounds them. */
    private static final long LARGE = 48 * MIB;

    private static final int INSTANCES_ASSUMED = 3;
    private static final int PATIENCES_WHILE_HOLDING = 12;

    private final long budget;
    private final long patience;
    private final Set<Share> shares = new LinkedHashSet<>();
    private final Recent<String, Long> peaks = new Recent<>(10_000, _ -> 1);
    private long lastAdmission = System.nanoTime();

    /** One run's part. It counts from its first large provider on. */
    public final class Share implements AutoCloseable {
        private final String namespace;
        private final String stack;
        private final Cancellation cancellation;
        private long reserved;
        private long inUse;
        private long peak;
        private int waiting;
        private boolean pastBudget;
        private boolean closed;

        private Share(String namespace, String stack, Cancellation cancellation) {
            this.namespace = namespace;
            this.stack = stack;
            this.cancellation = cancellation;
        }

        /** Returns, when the run may start a process of this size, what to call when that process has ended. */
        public Runnable await(long size) {
            if (size < LARGE) {
                return () -> {};
            }
            try (var _ = cancellation.onCancel(MemoryBudget.this::wake)) {
                admit(this, size);
            }
            return () -> release(this, size);
        }

        @Override
        public void close() {
            leave(this);
        }
    }

    /** @param patience how long the queue may stand still before the runs ahead of it count as long ones */
    public MemoryBudget(long budget, Duration patience) {
        this.budget = budget;
        this.patience = patience.toNanos();
    }

    /** What the container, or else the machine, has beside the heap, the rest of the JVM and the small providers. */
    public static long available() {
        long total = Launcher.totalMemory();
        return Math.max(total / 8, total - Runtime.getRuntime().maxMemory() - 256 * MIB);
    }

    /** A provider's private memory grows with its code: 8 MiB for the smallest, 115 MiB and more for aws. */
    public static long estimate(Path provider) {
        return 16 * MIB + Math.min(provider.toFile().length() / 4, 200 * MIB);
    }

    /** @param stack stays the same from run to run */
    public Share open(String namespace, String stack, Cancellation cancellation) {
        return new Share(namespace, stack, cancellation);
    }

    private synchronized void admit(Share share, long size) {
        long began = System.nanoTime();
        share.waiting++;
        try {
            while (!share.closed) {
                share.cancellation.check();
                shares.add(share);
                long granted = share.reserved == 0 ? firstGrant(share, size, began) : furtherGrant(share, size, began);
                if (granted > 0) {
                    share.reserved = granted;
                    share.inUse += size;
                    share.peak = Math.max(share.peak, share.inUse);
                    return;
                }
                TimeUnit.NANOSECONDS.timedWait(this, patience / 5);
            }
        } catch (InterruptedException interrupted) {
            throw new IllegalStateException(interrupted);
        } finally {
            share.waiting--;
            notifyAll();
        }
    }

    /** Zero if it must wait. */
    private long firstGrant(Share share, long size, long began) {
        long now = System.nanoTime();
        boolean standstill = Math.min(now - began, now - lastAdmission) > patience;
        if (standstill) {
            // What a long run has not needed so far was a wrong guess.
            shares.forEach(other -> other.reserved = other.peak);
        }
        Map<String, Long> held = new HashMap<>();
        admitted().forEach(other -> held.merge(other.namespace, other.reserved, Long::sum));
        if (!isNext(share, held)) {
            return 0;
        }
        long expected = peaks.get(share.stack).orElse(standstill ? size : size * INSTANCES_ASSUMED);
        long wanted = Math.max(size, Math.min(expected, budget));
        boolean newcomer = !held.containsKey(share.namespace);
        boolean fits = reserved() + wanted + (newcomer ? 0 : size) <= budget
                && admitted().allMatch(other -> other.waiting == 0);
        long equalShare = budget / (held.size() + 1);
        if (held.isEmpty() || fits) {
            lastAdmission = now;
            return wanted;
        }
        if (standstill && newcomer && (held.size() == 1 || size <= equalShare)) {
            lastAdmission = now;
            return Math.max(size, Math.min(wanted, equalShare));
        }
        return 0;
    }

    private boolean isNext(Share share, Map<String, Long> held) {
        return shares.stream()
                .filter(other -> other.reserved == 0 && other.waiting > 0)
                .min(Comparator.comparingLong(other -> held.getOrDefault(other.namespace, 0L)))
                .filter(share::equals)
                .isPresent();
    }

    /** Zero if it must wait. */
    private long furtherGrant(Share share, long size, long began) {
        long wanted = Math.max(share.reserved, share.inUse + size);
        if (wanted == share.reserved || reserved() - share.reserved + wanted <= budget) {
            return wanted;
        }
        share.pastBudget |= System.nanoTime() - began > PATIENCES_WHILE_HOLDING * patience
                || admitted().allMatch(other -> other.waiting > 0 && !other.pastBudget);
        return share.pastBudget ? wanted : 0;
    }

    private Stream<Share> admitted() {
        return shares.stream().filter(share -> share.reserved > 0);
    }

    private long reserved() {
        return shares.stream().mapToLong(share -> share.reserved).sum();
    }

    private synchronized void release(Share share, long size) {
        share.inUse -= size;
        notifyAll();
    }

    private synchronized void leave(Share share) {
        share.closed = true;
        if (shares.remove(share) && share.peak > 0) {
            peaks.put(share.stack, share.peak);
        }
        notifyAll();
    }

    private synchronized void wake() {
        notifyAll();
    }
}
