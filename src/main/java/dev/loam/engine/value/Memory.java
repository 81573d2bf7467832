package dev.loam.engine.value;

import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What one pass over a configuration holds, as an estimate in bytes. The runs of a process share its heap, so each pass gets a
 * part. A pass that has once asked for more gets nothing further, and so ends quickly.
 */
public final class Memory implements AutoCloseable {
    private static final long HEAP = Runtime.getRuntime().maxMemory();
    private static final long FOR_ONE = HEAP / 3;
    private static final long FOR_ALL = HEAP / 2;

    /** A pass that holds less than this goes on, whatever the others hold. */
    private static final long ASSURED = HEAP / 64;

    /** A value that goes to a provider or into the state comes back as a new one, and is kept as text as well. */
    private static final int COPIES = 3;

    private static final AtomicLong HELD_BY_ALL = new AtomicLong();

    /** For what is evaluated outside a pass, or within a part of one that is measured already. */
    public static final Memory UNMEASURED = new Memory(false);

    private final boolean measured;
    private final AtomicLong held = new AtomicLong();
    private volatile @Nullable Refusal refusal;

    /** @param crowded whether it was for what other passes hold, so that it may pass later */
    private record Refusal(String detail, boolean crowded) {}

    /** Not a {@link ValueException}, so that nothing takes it for a fault of one value. */
    public static final class ExhaustedException extends RuntimeException {
        private final boolean first;
        private final boolean crowded;

        private ExhaustedException(Refusal refusal, boolean first) {
            super(refusal.detail(), null, false, false);
            this.first = first;
            this.crowded = refusal.crowded();
        }

        public boolean isCrowded() {
            return crowded;
        }

        /** Whether this was the step that met the limit, and not one of those that came after it. */
        public boolean isFirst() {
            return first;
        }
    }

    public Memory() {
        this(true);
    }

    private Memory(boolean measured) {
        this.measured = measured;
    }

    /** Counts all that the work makes, except what its expressions drop on the way. */
    public <T> T measure(Supplier<T> work) {
        if (!measured || Meter.isRunning()) {
            return work.get();
        }
        check();
        return new Meter(this).run(work);
    }

    /** Counts what the work makes, as far as the result can hold on to it. */
    public Value keep(Supplier<Value> work) {
        return measure(() -> {
            Meter meter = Meter.current();
            long before = meter.used();
            return meter.settle(before, work.get());
        });
    }

    /** Counts a value of this {@link Weights weight} that leaves the evaluation. The next {@link #check} judges it. */
    public void addCopies(long weight) {
        add(COPIES * weight);
    }

    public void add(long bytes) {
        held.addAndGet(bytes);
        HELD_BY_ALL.addAndGet(bytes);
    }

    /** Throws an {@link ExhaustedException} if the pass holds too much, or ever has. */
    public void check() {
        Refusal earlier = refusal;
        if (earlier != null) {
            throw new ExhaustedException(earlier, false);
        }
        if (held.get() > FOR_ONE) {
            throw refuse(
                    "Its values would take more than " + (FOR_ONE >> 20)
                            + " MiB, which is a third of the heap. Compute less, split the configuration, or give Loam more memory.",
                    false);
        }
        if (held.get() > ASSURED && HELD_BY_ALL.get() > FOR_ALL) {
            throw refuse(
                    "Its values and those of other runs would take more than " + (FOR_ALL >> 20)
                            + " MiB, which is half of the heap. Try again later, compute less, or give Loam more memory.",
                    true);
        }
    }

    private synchronized ExhaustedException refuse(String detail, boolean crowded) {
        Refusal earlier = refusal;
        Refusal lasting = Objects.requireNonNullElse(earlier, new Refusal(detail, crowded));
        refusal = lasting;
        return new ExhaustedException(lasting, earlier == null);
    }

    @Override
    public void close() {
        HELD_BY_ALL.addAndGet(-held.getAndSet(0));
    }
}
