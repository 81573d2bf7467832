package dev.loam.operator;

import java.time.Duration;
import java.util.function.LongSupplier;

/**
 * Collects the whole heap each time it has doubled. By itself the serial collector lets old garbage grow to the heap's limit,
 * in memory that providers need.
 */
final class HeapKeeper implements Runnable {
    static final Duration PERIOD = Duration.ofSeconds(5);

    /** More than the young generation, which empties by itself. */
    private static final long SLACK = 48L << 20;

    private final LongSupplier used;
    private final Runnable collect;
    private long live;

    HeapKeeper(LongSupplier used, Runnable collect) {
        this.used = used;
        this.collect = collect;
    }

    static HeapKeeper ofThisProcess() {
        Runtime runtime = Runtime.getRuntime();
        return new HeapKeeper(() -> runtime.totalMemory() - runtime.freeMemory(), runtime::gc);
    }

    @Override
    public void run() {
        live = Math.min(live, used.getAsLong());
        if (used.getAsLong() > 2 * live + SLACK) {
            collect.run();
            live = used.getAsLong();
        }
    }
}
