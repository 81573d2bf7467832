package dev.loam.engine.install;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Made on first use, so that a warm run loads no network library. */
final class Lazy<T> {
    private final Supplier<T> maker;
    private @Nullable T value;

    Lazy(Supplier<T> maker) {
        this.maker = maker;
    }

    synchronized T get() {
        T made = value;
        if (made == null) {
            made = maker.get();
            value = made;
        }
        return made;
    }
}
