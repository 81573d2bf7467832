package dev.loam.engine.function;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A canonical prefix code, with its bits in the order in which deflate writes them. */
final class HuffmanCode {
    private final int[] lengths;
    private final int[] bits;

    /** @param members its symbols, each as often as it is inside */
    private record Coin(long weight, List<Integer> members) {}

    HuffmanCode(int[] lengths) {
        this.lengths = lengths;
        this.bits = new int[lengths.length];
        int next = 0;
        for (int length = 1; length <= 15; length++, next <<= 1) {
            for (int symbol = 0; symbol < lengths.length; symbol++) {
                if (lengths[symbol] == length) {
                    bits[symbol] = Integer.reverse(next++) >>> (Integer.SIZE - length);
                }
            }
        }
    }

    /** By package-merge. At equal weight a package goes before a symbol, and a lower symbol before a higher. */
    static HuffmanCode optimal(int[] counts, int longest) {
        List<Coin> symbols = IntStream.range(0, counts.length)
                .filter(symbol -> counts[symbol] > 0)
                .mapToObj(symbol -> new Coin(counts[symbol], List.of(symbol)))
                .toList();
        List<Coin> row = List.of();
        for (int level = 0; level < Math.clamp(symbols.size() - 1L, 1, longest); level++) {
            List<Coin> merged = new ArrayList<>();
            for (int at = 0; at + 1 < row.size(); at += 2) {
                Coin first = row.get(at);
                Coin second = row.get(at + 1);
                merged.add(new Coin(
                        first.weight() + second.weight(),
                        Stream.concat(first.members().stream(), second.members().stream())
                                .toList()));
            }
            merged.addAll(symbols);
            merged.sort(Comparator.comparingLong(Coin::weight));
            row = merged;
        }
        int[] lengths = new int[counts.length];
        row.subList(0, Math.max(1, 2 * symbols.size() - 2))
                .forEach(coin -> coin.members().forEach(symbol -> lengths[symbol]++));
        return new HuffmanCode(lengths);
    }

    int symbols() {
        return lengths.length;
    }

    IntStream lengths() {
        return Arrays.stream(lengths);
    }

    int length(int symbol) {
        return symbol < lengths.length ? lengths[symbol] : 0;
    }

    int bits(int symbol) {
        return bits[symbol];
    }
}
