package dev.loam.engine.cache;

import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A value that the first thread to ask works out, while the others wait. A failure is kept too. */
public final class Once<T> implements Supplier<T> {
    private final Supplier<T> work;
    private final boolean keepsFailure;
    private final ReentrantLock lock = new ReentrantLock();
    private volatile @Nullable T value;
    private @Nullable RuntimeException failure;

    public Once(Supplier<T> work) {
        this(work, true);
    }

    private Once(Supplier<T> work, boolean keepsFailure) {
        this.work = work;
        this.keepsFailure = keepsFailure;
    }

    /** Keeps no failure, for a value that outlives a run. */
    public static <T> Once<T> retrying(Supplier<T> work) {
        return new Once<>(work, false);
    }

    @Override
    public T get() {
        T known = value;
        return known != null ? known : compute();
    }

    private T compute() {
        lock.lock();
        try {
            if (failure != null) {
                throw failure;
            }
            T known = value;
            if (known == null) {
                known = work.get();
                value = known;
            }
            return known;
        } catch (RuntimeException thrown) {
            failure = keepsFailure ? thrown : null;
            throw thrown;
        } finally {
            lock.unlock();
        }
    }
}
