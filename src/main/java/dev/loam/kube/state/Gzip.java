package dev.loam.kube.state;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.zip.Deflater;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

final class Gzip {
    private static final int BUFFER = 1 << 16;
    private static final int LARGEST = (int) Math.min(Runtime.getRuntime().maxMemory() / 4, 1 << 30);

    private Gzip() {}

    /** Fast, unless trying harder may keep it within one object. */
    static byte[] compress(byte[] content) {
        byte[] fast = compress(content, Deflater.BEST_SPEED);
        return fast.length > Chunks.ROOM && fast.length < Chunks.ROOM * 2
                ? compress(content, Deflater.DEFAULT_COMPRESSION)
                : fast;
    }

    static byte[] expand(byte[] compressed) {
        try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(compressed), BUFFER)) {
            byte[] content = in.readNBytes(LARGEST);
            if (in.read() >= 0) {
                throw new StateException.Unreadable(
                        "It expands to more than %d MiB, a quarter of the heap. Give Loam more memory."
                                .formatted(LARGEST >> 20));
            }
            return content;
        } catch (IOException failure) {
            throw new StateException.Unreadable(
                    "Its data is not whole gzip (%s). %s".formatted(failure.getMessage(), Chunks.CURE));
        }
    }

    private static byte[] compress(byte[] content, int level) {
        ByteArrayOutputStream compressed = new ByteArrayOutputStream(content.length / 8 + 64);
        try (GZIPOutputStream out = new GZIPOutputStream(compressed, BUFFER) {
            {
                def.setLevel(level);
            }
        }) {
            out.write(content);
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
        return compressed.toByteArray();
    }
}
