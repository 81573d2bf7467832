package dev.loam.engine.process;

import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.*;

/** The reading end of a pipe, for one platform thread. */
final class PipeReader extends InputStream {
    private final long descriptor;

    PipeReader(long descriptor) {
        this.descriptor = descriptor;
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment buffer = arena.allocate(length);
            int count = (int) Linux.require(Syscall.READ, descriptor, buffer.address(), length);
            MemorySegment.copy(buffer, ValueLayout.JAVA_BYTE, 0, into, offset, count);
            return count == 0 && length > 0 ? -1 : count;
        }
    }

    @Override
    public void close() {
        Linux.close(descriptor);
    }
}
