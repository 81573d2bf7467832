package dev.loam.engine.function;

import dev.loam.engine.value.ValueException;
import java.util.ArrayDeque;
import java.util.Deque;

/** RE2/J unrolls counted repeats without a limit, so nested ones would fill the heap. This measures them first. */
final class PatternSize {
    private static final int MOST_REPEATS = 1000;
    private static final int LARGEST = 1_000_000;

    private static final class Group {
        long size;
        long repeats = 1;
    }

    private PatternSize() {}

    /** About how many instructions the pattern compiles to. Throws {@link ValueException} past the limits. */
    static long check(String source) {
        Deque<Group> open = new ArrayDeque<>();
        Group group = new Group();
        long lastSize = 1;
        long lastRepeats = 1;
        for (int at = 0; at < source.length(); at++) {
            char symbol = source.charAt(at);
            int count = symbol == '{' ? repeatCount(source, at) : -1;
            if (count >= 0) {
                group.size += lastSize * Math.max(0, count - 1);
                lastSize *= Math.max(1, count);
                lastRepeats *= Math.max(1, count);
                at = source.indexOf('}', at);
            } else if (symbol == '(') {
                open.push(group);
                group = new Group();
                lastRepeats = 1;
            } else if (symbol == ')' && !open.isEmpty()) {
                lastSize = group.size;
                lastRepeats = group.repeats;
                group = open.pop();
                group.size += lastSize;
            } else {
                at = endOfAtom(source, at);
                lastSize = 1;
                lastRepeats = 1;
                group.size++;
            }
            group.repeats = Math.max(group.repeats, lastRepeats);
            if (group.repeats > MOST_REPEATS) {
                throw new ValueException(
                        "the regular expression repeats something more than " + MOST_REPEATS + " times");
            }
            if (group.size > LARGEST) {
                throw new ValueException("the regular expression is too large");
            }
        }
        return group.size;
    }

    /** The larger number of <code>{n}</code>, <code>{n,}</code> or <code>{n,m}</code>; negative for a literal brace. */
    private static int repeatCount(String source, int brace) {
        int largest = -1;
        int number = 0;
        for (int at = brace + 1; at < source.length(); at++) {
            char symbol = source.charAt(at);
            if (symbol >= '0' && symbol <= '9') {
                number = Math.min(number * 10 + symbol - '0', LARGEST);
                largest = Math.max(largest, number);
            } else if (symbol == ',' && largest >= 0) {
                number = 0;
            } else {
                return symbol == '}' ? largest : -1;
            }
        }
        return -1;
    }

    /** The place of the last character of the escape, class or literal that starts here. */
    static int endOfAtom(String source, int start) {
        if (source.startsWith("\\Q", start)) {
            return endOf(source, "\\E", start);
        }
        if (source.startsWith("\\x{", start)) {
            return endOf(source, "}", start);
        }
        if (source.charAt(start) != '[') {
            return source.charAt(start) == '\\' ? start + 1 : start;
        }
        int first = start + (source.startsWith("^", start + 1) ? 2 : 1);
        int at = first;
        while (at < source.length() && (at == first || source.charAt(at) != ']')) {
            int named = source.startsWith("[:", at) ? source.indexOf(":]", at, Math.min(source.length(), at + 12)) : -1;
            at = named > 0 ? named + 2 : at + (source.charAt(at) == '\\' ? 2 : 1);
        }
        return at;
    }

    private static int endOf(String source, String closing, int from) {
        int found = source.indexOf(closing, from);
        return found < 0 ? source.length() : found + closing.length() - 1;
    }
}
