package dev.loam.engine.hcl;

import dev.loam.engine.value.Sequence;
import dev.loam.engine.value.Value;
import java.lang.ref.WeakReference;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * Recent results of long splats, so that {@code element(a[*].id, count.index)} is not quadratic in the instances. It goes by
 * the identity of immutable values, and keeps nothing alive.
 */
final class SplatMemo {
    private static final int SHORTEST_KEPT = 32;
    private static final int SLOTS = 256;
    private static final AtomicReferenceArray<@Nullable WeakReference<Entry>> RECENT =
            new AtomicReferenceArray<>(SLOTS);

    private record Entry(Expression.Splat splat, Value source, Value result) {}

    private SplatMemo() {}

    @SuppressWarnings("ReferenceEquality")
    static @Nullable Value recall(Expression.Splat splat, Value source) {
        WeakReference<Entry> slot = isWorthKeeping(splat, source) ? RECENT.get(slot(splat, source)) : null;
        Entry entry = slot == null ? null : slot.get();
        return entry != null && entry.splat() == splat && entry.source() == source ? entry.result() : null;
    }

    static void remember(Expression.Splat splat, Value source, Value result) {
        if (isWorthKeeping(splat, source)) {
            RECENT.set(slot(splat, source), new WeakReference<>(new Entry(splat, source, result)));
        }
    }

    /** Constant steps alone make the result depend on nothing but the source. */
    private static boolean isWorthKeeping(Expression.Splat splat, Value source) {
        Expression start = splat.each() instanceof Expression.Access access ? access.source() : splat.each();
        return source instanceof Sequence sequence
                && sequence.elements().size() >= SHORTEST_KEPT
                && start instanceof Expression.SplatElement;
    }

    private static int slot(Expression.Splat splat, Value source) {
        return (System.identityHashCode(splat) ^ System.identityHashCode(source)) & (SLOTS - 1);
    }
}
