package dev.loam.engine.install;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.NonWritableChannelException;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.compress.archivers.zip.ZipFile;

/** Opens zip files. Opening one reads its whole table of contents into memory, so that much is limited first. */
final class Zips {
    private static final long TABLE_LIMIT = 16L << 20;

    private Zips() {}

    static ZipFile open(Path file, String origin) throws IOException {
        Metered channel = new Metered(Files.newByteChannel(file), origin);
        try {
            ZipFile zip = ZipFile.builder()
                    .setSeekableByteChannel(channel)
                    .setIgnoreLocalFileHeader(true)
                    .get();
            channel.left = Long.MAX_VALUE;
            return zip;
        } catch (IOException | RuntimeException failure) {
            channel.close();
            throw failure;
        }
    }

    private static final class Metered implements SeekableByteChannel {
        private final SeekableByteChannel file;
        private final String origin;
        private long left = TABLE_LIMIT;

        Metered(SeekableByteChannel file, String origin) {
            this.file = file;
            this.origin = origin;
        }

        @Override
        public int read(ByteBuffer buffer) throws IOException {
            int read = file.read(buffer);
            left -= Math.max(read, 0);
            if (left < 0) {
                throw Limits.tooLarge("The list of files in " + origin, TABLE_LIMIT);
            }
            return read;
        }

        @Override
        public long position() throws IOException {
            return file.position();
        }

        @Override
        public SeekableByteChannel position(long position) throws IOException {
            file.position(position);
            return this;
        }

        @Override
        public long size() throws IOException {
            return file.size();
        }

        @Override
        public int write(ByteBuffer buffer) {
            throw new NonWritableChannelException();
        }

        @Override
        public SeekableByteChannel truncate(long size) {
            throw new NonWritableChannelException();
        }

        @Override
        public boolean isOpen() {
            return file.isOpen();
        }

        @Override
        public void close() throws IOException {
            file.close();
        }
    }
}
