package dev.loam.engine.function;

import dev.loam.engine.diagnostic.Cancellation;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.zip.CRC32;

/**
 * Compresses to the very bytes of tofu's {@code base64gzip}. The result usually is a machine's user data, where other
 * bytes for the same text would replace the machine, and the JDK's zlib picks other matches. The constants and the
 * breaking of ties are therefore fixed.
 */
final class Gzip {
    private static final int HISTORY = 1 << 15;
    private static final int SHORTEST = 4;
    private static final int LONGEST = 258;
    private static final int HASH_BITS = 17;
    private static final int CANDIDATES = 128;
    private static final int LONG_ENOUGH = 128;

    /** A match of this length is taken without looking for a better one at the next byte. */
    private static final int NOT_WORTH_WAITING = 16;

    private static final int FARTHEST_FOR_SHORTEST = 4096;

    private record Match(int length, int distance) {
        static final Match NONE = new Match(SHORTEST - 1, 0);
    }

    private final byte[] input;
    private final ByteBuffer words;

    /** Positions plus one, by hash and then from each to the one before. */
    private final int[] latest = new int[1 << HASH_BITS];

    private final int[] earlier = new int[HISTORY];
    private final DeflateBlocks blocks;

    /** Input is seen through a buffer of twice the history, which moves on by halves. */
    private int bufferStart;

    private Gzip(byte[] input, ByteArrayOutputStream out) {
        this.input = input;
        this.words = ByteBuffer.wrap(input);
        this.blocks = new DeflateBlocks(input, out);
    }

    static byte[] compress(byte[] input, Cancellation cancellation) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        out.writeBytes(HexFormat.of().parseHex("1f8b08000000000000ff"));
        new Gzip(input, out).deflate(cancellation);
        CRC32 checksum = new CRC32();
        checksum.update(input);
        out.writeBytes(ByteBuffer.allocate(8)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt((int) checksum.getValue())
                .putInt(input.length)
                .array());
        return out.toByteArray();
    }

    private void deflate(Cancellation cancellation) {
        Match pending = null;
        for (int at = 0; at < input.length; at++) {
            int bufferEnd = bufferStart + 2 * HISTORY;
            if (bufferEnd < input.length && bufferEnd - at < SHORTEST + LONGEST) {
                bufferStart += HISTORY;
                cancellation.check();
            }
            int candidate = remember(at);
            int toBeat = pending == null ? Match.NONE.length() : pending.length();
            Match here =
                    input.length - at > toBeat && toBeat < NOT_WORTH_WAITING ? longestMatch(at, candidate) : Match.NONE;
            if (pending != null && toBeat >= SHORTEST && here.length() <= toBeat) {
                blocks.add(toBeat, pending.distance(), bufferStart);
                for (int covered = 2; covered < toBeat; covered++) {
                    remember(++at);
                }
                pending = null;
            } else {
                if (pending != null) {
                    blocks.add(1, 0, bufferStart);
                }
                pending = here;
            }
        }
        if (pending != null) {
            blocks.add(1, 0, bufferStart);
        }
        blocks.finish(bufferStart);
    }

    /** Gives the last position before it with the same hash, or a negative number. */
    private int remember(int at) {
        if (at + SHORTEST > input.length) {
            return -1;
        }
        int hash = (words.getInt(at) * 0x1e35a7bd) >>> (Integer.SIZE - HASH_BITS);
        int previous = latest[hash];
        earlier[at % HISTORY] = previous;
        latest[hash] = at + 1;
        return previous - 1;
    }

    private Match longestMatch(int at, int nearest) {
        int room = Math.min(LONGEST, input.length - at);
        int oldest = Math.max(bufferStart, at - HISTORY);
        Match best = Match.NONE;
        int candidate = nearest;
        for (int tried = 0;
                tried < CANDIDATES && candidate >= oldest && best.length() < Math.min(room, LONG_ENOUGH);
                tried++) {
            int mismatch = Arrays.mismatch(input, candidate, candidate + room, input, at, at + room);
            int length = mismatch < 0 ? room : mismatch;
            if (length > best.length() && (length > SHORTEST || at - candidate <= FARTHEST_FOR_SHORTEST)) {
                best = new Match(length, at - candidate);
            }
            candidate = candidate == oldest ? -1 : earlier[candidate % HISTORY] - 1;
        }
        return best;
    }
}
