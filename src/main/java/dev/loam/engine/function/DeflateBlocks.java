package dev.loam.engine.function;

import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;

/** Writes literals and matches as the blocks of RFC 1951, each in the smallest of the three forms. */
final class DeflateBlocks {
    private static final int ITEMS_PER_BLOCK = 1 << 14;
    private static final int END_OF_BLOCK = 256;
    private static final int[] LENGTH_CODE_ORDER = {16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15};
    private static final HuffmanCode FIXED_LITERALS = new HuffmanCode(IntStream.range(0, 288)
            .map(symbol -> symbol < 144 ? 8 : symbol < 256 ? 9 : symbol < 280 ? 7 : 8)
            .toArray());
    private static final HuffmanCode FIXED_DISTANCES =
            new HuffmanCode(IntStream.range(0, 30).map(_ -> 5).toArray());

    /** A symbol and the plain bits that follow it. */
    private record Coded(int symbol, int extraBits, int extra) {
        /** Each doubling of the number has {@code 1 << stepBits} symbols. */
        static Coded logarithmic(int firstSymbol, int number, int stepBits) {
            int extraBits = Math.max(0, 31 - Integer.numberOfLeadingZeros(number) - stepBits);
            return new Coded(
                    firstSymbol + (extraBits << stepBits) + (number >> extraBits),
                    extraBits,
                    number & ((1 << extraBits) - 1));
        }
    }

    private final byte[] input;
    private final ByteArrayOutputStream out;
    private final List<Coded> literals = new ArrayList<>();
    private final List<Coded> distances = new ArrayList<>();
    private int start;
    private int end;
    private long pendingBits;
    private int pendingCount;

    DeflateBlocks(byte[] input, ByteArrayOutputStream out) {
        this.input = input;
        this.out = out;
    }

    /**
     * @param length one for a literal
     * @param storableFrom a block that starts before this is never stored plain
     */
    void add(int length, int distance, int storableFrom) {
        if (length == 1) {
            literals.add(new Coded(input[end] & 0xFF, 0, 0));
        } else {
            literals.add(length == 258 ? new Coded(285, 0, 0) : Coded.logarithmic(END_OF_BLOCK + 1, length - 3, 2));
            distances.add(Coded.logarithmic(0, distance - 1, 1));
        }
        end += length;
        if (literals.size() == ITEMS_PER_BLOCK) {
            writeBlock(storableFrom);
        }
    }

    /** Ends with two empty blocks: a flush, and the last. */
    void finish(int storableFrom) {
        if (!literals.isEmpty()) {
            writeBlock(storableFrom);
        }
        writeStored(false);
        writeStored(true);
    }

    private void writeBlock(int storableFrom) {
        literals.add(new Coded(END_OF_BLOCK, 0, 0));
        List<Coded> declaredDistances = distances.isEmpty() ? List.of(new Coded(0, 0, 0)) : distances;
        HuffmanCode literalCode = optimalCode(literals, 15);
        HuffmanCode distanceCode = optimalCode(declaredDistances, 15);
        List<Coded> table = runs(
                IntStream.concat(literalCode.lengths(), distanceCode.lengths()).toArray());
        HuffmanCode tableCode = optimalCode(table, 7);
        int listed = LENGTH_CODE_ORDER.length;
        while (listed > 4 && tableCode.length(LENGTH_CODE_ORDER[listed - 1]) == 0) {
            listed--;
        }
        int fixedSize = 3 + size(literals, FIXED_LITERALS) + size(declaredDistances, FIXED_DISTANCES);
        int dynamicSize = 17
                + 3 * listed
                + size(table, tableCode)
                + size(literals, literalCode)
                + size(declaredDistances, distanceCode);
        if (start >= storableFrom
                && end - start <= 0xFFFF
                && (end - start + 5) * 8 < Math.min(fixedSize, dynamicSize)) {
            writeStored(false);
        } else if (fixedSize <= dynamicSize) {
            writeBits(0b010, 3);
            writeItems(FIXED_LITERALS, FIXED_DISTANCES);
        } else {
            writeBits(0b100, 3);
            writeBits(literalCode.symbols() - 257, 5);
            writeBits(distanceCode.symbols() - 1, 5);
            writeBits(listed - 4, 4);
            Arrays.stream(LENGTH_CODE_ORDER, 0, listed).forEach(symbol -> writeBits(tableCode.length(symbol), 3));
            table.forEach(run -> write(run, tableCode));
            writeItems(literalCode, distanceCode);
        }
        literals.clear();
        distances.clear();
        start = end;
    }

    private static HuffmanCode optimalCode(List<Coded> items, int longest) {
        int[] counts = new int[items.stream().mapToInt(Coded::symbol).max().orElseThrow() + 1];
        items.forEach(item -> counts[item.symbol()]++);
        return HuffmanCode.optimal(counts, longest);
    }

    private static int size(List<Coded> items, HuffmanCode code) {
        return items.stream()
                .mapToInt(item -> code.length(item.symbol()) + item.extraBits())
                .sum();
    }

    private static List<Coded> runs(int[] lengths) {
        List<Coded> runs = new ArrayList<>();
        for (int at = 0; at < lengths.length; ) {
            int length = lengths[at];
            int count = 1;
            while (count < (length == 0 ? 138 : 6) && at + count < lengths.length && lengths[at + count] == length) {
                count++;
            }
            if (count < 3 || (length != 0 && (at == 0 || lengths[at - 1] != length))) {
                count = 1;
                runs.add(new Coded(length, 0, 0));
            } else {
                runs.add(
                        length != 0
                                ? new Coded(16, 2, count - 3)
                                : count < 11 ? new Coded(17, 3, count - 3) : new Coded(18, 7, count - 11));
            }
            at += count;
        }
        return runs;
    }

    private void writeItems(HuffmanCode literalCode, HuffmanCode distanceCode) {
        Iterator<Coded> distance = distances.iterator();
        for (Coded literal : literals) {
            write(literal, literalCode);
            if (literal.symbol() > END_OF_BLOCK) {
                write(distance.next(), distanceCode);
            }
        }
    }

    private void writeStored(boolean last) {
        writeBits(last ? 1 : 0, 3);
        writeBits(0, -pendingCount & 7);
        writeBits(end - start, 16);
        writeBits(~(end - start) & 0xFFFF, 16);
        out.write(input, start, end - start);
    }

    private void write(Coded item, HuffmanCode code) {
        writeBits(code.bits(item.symbol()), code.length(item.symbol()));
        writeBits(item.extra(), item.extraBits());
    }

    private void writeBits(int bits, int count) {
        pendingBits |= (long) bits << pendingCount;
        for (pendingCount += count; pendingCount >= 8; pendingCount -= 8) {
            out.write((int) pendingBits);
            pendingBits >>>= 8;
        }
    }
}
