package dev.loam.engine.value;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The order of a set's elements, which shows in for expressions and in state. Primitives are in their natural order, and
 * all else in the order of a text made from it. Unknowns follow, and then null.
 */
final class SetOrder {
    private static final MathContext TEN_DIGITS = new MathContext(10, RoundingMode.HALF_EVEN);

    private record Keyed(String key, Value element) {}

    private SetOrder() {}

    static List<Value> sortedDistinct(Type type, List<Value> elements) {
        if (elements.size() < 2) {
            return List.copyOf(elements);
        }
        List<Value> known = new ArrayList<>(elements.size());
        List<Value> unknown = new ArrayList<>();
        boolean hasNull = false;
        for (Value element : elements) {
            switch (element) {
                case NullValue _ -> hasNull = true;
                case UnknownValue _ -> unknown.add(element);
                default -> known.add(element);
            }
        }
        List<Value> sorted = type instanceof Type.Primitive ? primitives(known) : structures(known);
        sorted.addAll(unknown);
        if (hasNull) {
            sorted.add(Value.nullOf(type));
        }
        return List.copyOf(sorted);
    }

    private static List<Value> primitives(List<Value> elements) {
        elements.sort((left, right) -> switch (left) {
            case StringValue(String text) -> Text.ORDER.compare(text, ((StringValue) right).text());
            case NumberValue number -> number.compareTo((NumberValue) right);
            default -> ((BoolValue) left).compareTo((BoolValue) right);
        });
        List<Value> distinct = new ArrayList<>(elements.size());
        for (Value element : elements) {
            if (distinct.isEmpty() || !distinct.getLast().equals(element)) {
                distinct.add(element);
            }
        }
        return distinct;
    }

    private static List<Value> structures(List<Value> elements) {
        Set<Value> seen = new HashSet<>();
        List<Keyed> keyed = new ArrayList<>(elements.size());
        long keyLength = 0;
        for (Value element : elements) {
            if (!element.isWhollyKnown() || seen.add(element)) {
                StringBuilder key = new StringBuilder();
                appendKey(key, element);
                keyLength += key.length();
                ValueLimits.checkStringLength(keyLength);
                keyed.add(new Keyed(key.toString(), element));
            }
        }
        keyed.sort((left, right) -> Text.ORDER.compare(left.key(), right.key()));
        List<Value> sorted = new ArrayList<>(keyed.size());
        keyed.forEach(entry -> sorted.add(entry.element()));
        return sorted;
    }

    private static void appendKey(StringBuilder key, Value value) {
        ValueLimits.checkStringLength(key.length());
        switch (value) {
            case NullValue _ -> key.append('~');
            case UnknownValue _ -> key.append('?');
            case BoolValue bool -> key.append(bool.isTrue() ? 'T' : 'F');
            case NumberValue number -> key.append(tenDigits(number));
            case StringValue(String text) -> appendQuoted(key, text);
            case TupleValue tuple -> appendAll(key, '<', tuple.elements(), '>');
            case Sequence sequence -> appendAll(key, '[', sequence.elements(), ']');
            case ObjectValue object -> appendAll(key, '<', object.entries().values(), '>');
            case MapValue map -> {
                key.append('{');
                map.entries().forEach((name, entry) -> {
                    appendQuoted(key, name);
                    appendKey(key.append(':'), entry);
                    key.append(';');
                });
                key.append('}');
            }
            case MarkedValue marked -> appendKey(key, marked.unmarked());
        }
    }

    private static void appendAll(StringBuilder key, char open, Collection<Value> members, char close) {
        key.append(open);
        for (Value member : members) {
            appendKey(key, member);
            key.append(';');
        }
        key.append(close);
    }

    private static String tenDigits(NumberValue number) {
        if (number.isInfinite() || (number.isInteger() && Math.abs(number.toDouble()) < 1e10)) {
            return number.toString();
        }
        BigDecimal rounded = number.exact().round(TEN_DIGITS).stripTrailingZeros();
        int exponent = rounded.precision() - rounded.scale() - 1;
        if (exponent >= -4 && exponent < 10) {
            return rounded.toPlainString();
        }
        return rounded.scaleByPowerOfTen(-exponent).toPlainString()
                + (exponent < 0 ? "e-" : "e+")
                + (Math.abs(exponent) < 10 ? "0" : "")
                + Math.abs(exponent);
    }

    private static void appendQuoted(StringBuilder key, String text) {
        key.append('"');
        for (int at = 0; at < text.length(); ) {
            int point = text.codePointAt(at);
            at += Character.charCount(point);
            int named = "\007\b\f\n\r\t\013\"\\".indexOf(point);
            if (named >= 0) {
                key.append('\\').append("abfnrtv\"\\".charAt(named));
            } else if (Text.isPrintable(point)) {
                key.appendCodePoint(point);
            } else {
                key.append((point < 0x80 ? "\\x%02x" : point <= 0xFFFF ? "\\u%04x" : "\\U%08x").formatted(point));
            }
        }
        key.append('"');
    }
}
