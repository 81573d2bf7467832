package dev.loam.engine.function;

import dev.loam.engine.function.Builtin.Accepts;
import dev.loam.engine.value.Type;
import dev.loam.engine.value.UnknownValue;
import dev.loam.engine.value.Value;
import dev.loam.engine.value.ValueException;
import dev.loam.engine.value.ValueLimits;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;

final class StringFunctions {
    private StringFunctions() {}

    static List<Builtin> define() {
        return List.of(
                Builtin.named("upper")
                        .string("str")
                        .text(arguments -> map(arguments.string(0), Character::toUpperCase)),
                Builtin.named("lower")
                        .string("str")
                        .text(arguments -> map(arguments.string(0), Character::toLowerCase)),
                Builtin.named("title").string("str").text(arguments -> title(arguments.string(0))),
                Builtin.named("chomp")
                        .string("str")
                        .text(arguments -> trimEnd(arguments.string(0), point -> point == '\n' || point == '\r')),
                Builtin.named("trimspace")
                        .string("str")
                        .text(arguments -> trim(arguments.string(0), StringFunctions::isSpace)),
                Builtin.named("trim").string("str").string("cutset").text(arguments -> {
                    BitSet cutset = new BitSet();
                    arguments.string(1).codePoints().forEach(cutset::set);
                    return trim(arguments.string(0), cutset::get);
                }),
                Builtin.named("trimprefix").string("str").string("prefix").text(arguments -> {
                    String text = arguments.string(0);
                    String prefix = arguments.string(1);
                    return text.startsWith(prefix) ? text.substring(prefix.length()) : text;
                }),
                Builtin.named("trimsuffix").string("str").string("suffix").text(arguments -> {
                    String text = arguments.string(0);
                    String suffix = arguments.string(1);
                    return text.endsWith(suffix) ? text.substring(0, text.length() - suffix.length()) : text;
                }),
                Builtin.named("startswith")
                        .parameter("str", Type.STRING, Accepts.UNKNOWN)
                        .string("prefix")
                        .returns(Type.BOOL)
                        .body(StringFunctions::startsWith),
                Builtin.named("endswith")
                        .string("str")
                        .string("suffix")
                        .returns(Type.BOOL)
                        .body(arguments -> Value.of(arguments.string(0).endsWith(arguments.string(1)))),
                Builtin.named("strcontains")
                        .string("str")
                        .string("substr")
                        .returns(Type.BOOL)
                        .orNull()
                        .body(arguments -> Value.of(arguments.string(0).contains(arguments.string(1)))),
                Builtin.named("indent").number("spaces").string("str").text(StringFunctions::indent),
                Builtin.named("strrev").string("str").text(StringFunctions::reverse),
                Builtin.named("substr")
                        .string("str")
                        .number("offset")
                        .number("length")
                        .text(StringFunctions::substring),
                Builtin.named("split")
                        .string("separator")
                        .string("str")
                        .returns(Shapes.STRINGS)
                        .body(arguments -> Shapes.strings(split(arguments.string(1), arguments.string(0)))),
                Builtin.named("join")
                        .string("separator")
                        .rest("lists", Shapes.STRINGS)
                        .returns(Type.STRING)
                        .body(StringFunctions::join));
    }

    /** One code point for one, so that "ß" stays. */
    private static String map(String text, IntUnaryOperator change) {
        StringBuilder changed = new StringBuilder(text.length());
        text.codePoints().map(change).forEach(changed::appendCodePoint);
        return changed.toString();
    }

    private static String title(String text) {
        StringBuilder changed = new StringBuilder(text.length());
        boolean startsWord = true;
        for (int point : text.codePoints().toArray()) {
            changed.appendCodePoint(startsWord ? Character.toTitleCase(point) : point);
            startsWord = point < 0x80 ? !Character.isLetterOrDigit(point) && point != '_' : isSpace(point);
        }
        return changed.toString();
    }

    private static boolean isSpace(int point) {
        return (point >= '\t' && point <= '\r') || point == 0x85 || Character.isSpaceChar(point);
    }

    private static String trim(String text, IntPredicate cut) {
        int start = 0;
        while (start < text.length() && cut.test(text.codePointAt(start))) {
            start = text.offsetByCodePoints(start, 1);
        }
        return trimEnd(text.substring(start), cut);
    }

    private static String trimEnd(String text, IntPredicate cut) {
        int end = text.length();
        while (end > 0 && cut.test(text.codePointBefore(end))) {
            end = text.offsetByCodePoints(end, -1);
        }
        return text.substring(0, end);
    }

    private static Value startsWith(Arguments arguments) {
        String prefix = arguments.string(1);
        if (!(arguments.get(0) instanceof UnknownValue unknown)) {
            return Value.of(arguments.string(0).startsWith(prefix));
        }
        String known = unknown.refinement().prefix();
        return known.length() >= prefix.length() ? Value.of(known.startsWith(prefix)) : arguments.unknownResult();
    }

    private static String indent(Arguments arguments) {
        long spaces = arguments.integer(0);
        arguments.require(spaces >= 0, 0, "it must not be negative");
        ValueLimits.checkStringLength(spaces);
        String text = arguments.string(1);
        ValueLimits.checkStringLength(text.length()
                + spaces * text.chars().filter(symbol -> symbol == '\n').count());
        return text.replace("\n", "\n" + " ".repeat((int) spaces));
    }

    private static String reverse(Arguments arguments) {
        Characters characters = new Characters(arguments.string(0));
        StringBuilder reversed = new StringBuilder();
        for (int end = characters.count(); end > 0; end--) {
            reversed.append(characters.slice(end - 1, end));
        }
        return reversed.toString();
    }

    private static String substring(Arguments arguments) {
        Characters characters = new Characters(arguments.string(0));
        int count = characters.count();
        long offset = arguments.integer(1);
        long length = arguments.integer(2);
        int from = Math.clamp(offset < 0 ? offset + count : offset, 0, count);
        // Counted from the end, tofu reads a length of zero as "all the rest".
        boolean toEnd = length < 0 || (length == 0 && offset < 0);
        return characters.slice(from, toEnd ? count : from + (int) Math.min(length, count - from));
    }

    private static List<String> split(String text, String separator) {
        if (separator.isEmpty()) {
            ValueLimits.checkElements(text.length());
            return text.codePoints().mapToObj(Character::toString).toList();
        }
        List<String> parts = new ArrayList<>();
        int start = 0;
        for (int end = text.indexOf(separator); end >= 0; end = text.indexOf(separator, start)) {
            parts.add(text.substring(start, end));
            ValueLimits.checkElements(parts.size());
            start = end + separator.length();
        }
        parts.add(text.substring(start));
        return Collections.unmodifiableList(parts);
    }

    private static Value join(Arguments arguments) {
        if (arguments.count() < 2) {
            throw new ValueException("it needs at least one list");
        }
        if (!arguments.areWhollyKnown()) {
            return arguments.unknownResult();
        }
        String separator = arguments.string(0);
        StringJoiner joined = new StringJoiner(separator);
        long length = -separator.length();
        for (int index = 1; index < arguments.count(); index++) {
            for (String part : arguments.strings(index)) {
                length += (long) separator.length() + part.length();
                ValueLimits.checkStringLength(length);
                joined.add(part);
            }
        }
        return Value.of(joined.toString());
    }
}
