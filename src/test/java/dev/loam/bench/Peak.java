package dev.loam.bench;

import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Samples the memory of some processes. That takes CPU time, so timed work is sampled rarely or not at all. */
final class Peak implements AutoCloseable {
    static final Duration OFTEN = Duration.ofMillis(10);
    static final Duration RARELY = Duration.ofMillis(250);

    private final Thread sampler;
    private volatile double mebibytes;
    private volatile boolean closed;

    Peak(Duration period, Supplier<List<Proc>> processes) {
        sampler = Thread.ofPlatform().daemon().start(() -> {
            while (!closed) {
                double now =
                        processes.get().stream().mapToDouble(Proc::mebibytes).sum();
                if (now > mebibytes) {
                    mebibytes = now;
                }
                LockSupport.parkNanos(period.toNanos());
            }
        });
    }

    /** In MiB, of the programs that the work starts, and what they start. */
    static double ofPrograms(Supplier<Cost> work) {
        Set<ProcessHandle> earlier = ProcessHandle.current().children().collect(Collectors.toSet());
        try (Peak peak = new Peak(
                OFTEN,
                () -> ProcessHandle.current()
                        .children()
                        .filter(child -> !earlier.contains(child))
                        .flatMap(child -> new Proc(child.pid()).family().stream())
                        .toList())) {
            var _ = work.get();
            return peak.mebibytes();
        }
    }

    double mebibytes() {
        return mebibytes;
    }

    @Override
    public void close() {
        closed = true;
        LockSupport.unpark(sampler);
    }
}
