package dev.loam.engine.value;

import java.util.function.Supplier;

/**
 * Counts the values that one thread makes for a {@link Memory}. Values report themselves as they are made, so a part that is
 * shared counts once, and no function can build much without being stopped.
 */
public final class Meter {
    private static final ScopedValue<Meter> CURRENT = ScopedValue.newInstance();
    private static final Meter IDLE = new Meter(Memory.UNMEASURED);

    /** How far the count may stray from what the memory has been told. */
    private static final long SLACK = 32 << 10;

    private final Memory memory;
    private long used;
    private long told;

    Meter(Memory memory) {
        this.memory = memory;
    }

    static boolean isRunning() {
        return CURRENT.isBound();
    }

    public static Meter current() {
        return CURRENT.orElse(IDLE);
    }

    /** For something that has been made. */
    public static void spend(long bytes) {
        if (isRunning()) {
            Meter meter = CURRENT.get();
            meter.used += bytes;
            meter.reserve(0);
        }
    }

    /** For the working space of a step that is about to be taken. */
    public static void foresee(long bytes) {
        if (isRunning()) {
            CURRENT.get().reserve(bytes);
        }
    }

    /** Lets another thread go on counting here, while this one waits for it. */
    public static <T> Supplier<T> carry(Supplier<T> work) {
        Meter meter = current();
        return isRunning() ? () -> ScopedValue.where(CURRENT, meter).call(work::get) : work;
    }

    public long used() {
        return used;
    }

    /** Of what was made since {@link #used} gave that figure, only the result is left. Returns the result. */
    public Value settle(long before, Value result) {
        if (used > before) {
            used = Math.min(used, before + Weights.of(result));
        }
        if (told > used + SLACK) {
            tell(used);
        }
        return result;
    }

    <T> T run(Supplier<T> work) {
        long kept = 0;
        try {
            T result = ScopedValue.where(CURRENT, this).call(work::get);
            kept = used;
            return result;
        } finally {
            tell(kept);
        }
    }

    private void reserve(long more) {
        if (used + more > told + SLACK) {
            tell(used + more);
            memory.check();
        }
    }

    private void tell(long bytes) {
        if (bytes != told) {
            memory.add(bytes - told);
            told = bytes;
        }
    }
}
