package dev.loam.engine.install;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.function.Supplier;
import org.apache.commons.io.input.BoundedInputStream;

/** Streams that fail once more than a limit has been read. */
final class LimitedStream {
    private LimitedStream() {}

    static InputStream of(InputStream source, long limit, Supplier<RuntimeException> refusal) {
        try {
            return BoundedInputStream.builder()
                    .setInputStream(source)
                    .setMaxCount(limit + 1)
                    .setOnMaxCount((_, _) -> {
                        throw refusal.get();
                    })
                    .get();
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
    }
}
