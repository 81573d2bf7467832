package dev.loam.engine.install;

import java.io.IOException;
import java.io.InputStream;
import java.util.function.Supplier;

/** Fails as soon as more than a limit has been read. */
final class LimitedStream extends InputStream {
    private final InputStream source;
    private final Supplier<RuntimeException> refusal;
    private long left;

    LimitedStream(InputStream source, long limit, Supplier<RuntimeException> refusal) {
        this.source = source;
        this.left = limit;
        this.refusal = refusal;
    }

    @Override
    public int read() throws IOException {
        int next = source.read();
        count(next < 0 ? 0 : 1);
        return next;
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
        int read = source.read(buffer, offset, length);
        count(Math.max(read, 0));
        return read;
    }

    @Override
    public void close() throws IOException {
        source.close();
    }

    private void count(int read) {
        left -= read;
        if (left < 0) {
            throw refusal.get();
        }
    }
}
