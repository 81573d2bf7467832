package dev.loam.engine.render;

import dev.loam.engine.value.Value;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;

/** Pairs the elements of a collection before a change with those after it. */
final class Alignment {
    /** Past this many comparisons, the differing middle shows as removed and added whole. */
    private static final long LARGEST_TABLE = 4_000_000;

    /** Positions; a side that has no such element is negative. */
    record Pair(int before, int after) {}

    private Alignment() {}

    static List<Pair> byPosition(int before, int after) {
        return IntStream.range(0, Math.max(before, after))
                .mapToObj(at -> new Pair(at < before ? at : -1, at < after ? at : -1))
                .toList();
    }

    /** An element with an unknown equals no other. */
    static List<Pair> asSets(List<Value> before, List<Value> after) {
        Map<Value, Integer> positions = new HashMap<>();
        for (int at = 0; at < after.size(); at++) {
            positions.put(after.get(at), at);
        }
        List<Pair> pairs = new ArrayList<>();
        BitSet paired = new BitSet();
        for (int at = 0; at < before.size(); at++) {
            int match = positions.getOrDefault(before.get(at), -1);
            pairs.add(new Pair(at, match));
            if (match >= 0) {
                paired.set(match);
            }
        }
        IntStream.range(0, after.size()).filter(at -> !paired.get(at)).forEach(at -> pairs.add(new Pair(-1, at)));
        return pairs;
    }

    /** Along a longest common subsequence. Between its members, an old and a new element are paired if they are comparable. */
    static <T> List<Pair> inOrder(List<T> before, List<T> after, BiPredicate<T, T> comparable) {
        List<Pair> pairs = new ArrayList<>();
        List<Pair> anchors = common(before, after);
        anchors.add(new Pair(before.size(), after.size()));
        int left = 0;
        int right = 0;
        for (Pair anchor : anchors) {
            for (; left < anchor.before(); left++) {
                boolean edited = right < anchor.after() && comparable.test(before.get(left), after.get(right));
                pairs.add(new Pair(left, edited ? right++ : -1));
            }
            while (right < anchor.after()) {
                pairs.add(new Pair(-1, right++));
            }
            pairs.add(new Pair(left++, right++));
        }
        pairs.removeLast();
        return pairs;
    }

    private static <T> List<Pair> common(List<T> before, List<T> after) {
        Map<T, Integer> numbers = new HashMap<>();
        int[] old = before.stream()
                .mapToInt(item -> numbers.computeIfAbsent(item, _ -> numbers.size()))
                .toArray();
        int[] fresh = after.stream()
                .mapToInt(item -> numbers.computeIfAbsent(item, _ -> numbers.size()))
                .toArray();
        List<Pair> common = new ArrayList<>();
        int start = 0;
        while (start < old.length && start < fresh.length && old[start] == fresh[start]) {
            common.add(new Pair(start, start));
            start++;
        }
        Deque<Pair> rest = new ArrayDeque<>();
        int rows = old.length - start;
        int columns = fresh.length - start;
        while (rows > 0 && columns > 0 && old[start + rows - 1] == fresh[start + columns - 1]) {
            rest.push(new Pair(start + --rows, start + --columns));
        }
        if ((long) rows * columns <= LARGEST_TABLE) {
            int[][] longest = new int[rows + 1][columns + 1];
            for (int row = 1; row <= rows; row++) {
                for (int column = 1; column <= columns; column++) {
                    longest[row][column] = old[start + row - 1] == fresh[start + column - 1]
                            ? longest[row - 1][column - 1] + 1
                            : Math.max(longest[row - 1][column], longest[row][column - 1]);
                }
            }
            while (rows > 0 && columns > 0) {
                if (old[start + rows - 1] == fresh[start + columns - 1]) {
                    rest.push(new Pair(start + --rows, start + --columns));
                } else if (longest[rows - 1][columns] > longest[rows][columns - 1]) {
                    rows--;
                } else {
                    columns--;
                }
            }
        }
        common.addAll(rest);
        return common;
    }
}
