package dev.loam.engine.function;

import dev.loam.engine.value.Text;
import dev.loam.engine.value.Value;
import dev.loam.engine.value.ValueException;
import dev.loam.engine.value.ValueLimits;
import java.util.List;

/** One pass over the first argument of {@code format}. */
final class FormatString {
    private final Arguments arguments;
    private final String format;
    private int at;

    FormatString(Arguments arguments) {
        this.arguments = arguments;
        this.format = arguments.string(0);
    }

    /** @param values numbered as the arguments are, so the first is the format itself */
    String apply(List<Value> values) {
        StringBuilder result = new StringBuilder();
        int position = 0;
        int highest = 0;
        while (at < format.length()) {
            char symbol = format.charAt(at++);
            if (symbol != '%' || take('%')) {
                result.append(symbol);
                continue;
            }
            int start = at - 1;
            while (at < format.length() && "0#-+ ".indexOf(format.charAt(at)) >= 0) {
                at++;
            }
            String flags = format.substring(start + 1, at);
            int width = number();
            int precision = take('.') ? number() : -1;
            position = take('[') ? explicitPosition(start) : position + 1;
            if (at == format.length() || FormatVerb.LETTERS.indexOf(format.charAt(at)) < 0) {
                throw malformed(start);
            }
            FormatVerb verb = new FormatVerb(format.charAt(at++), flags, width, precision);
            if (position >= values.size()) {
                throw arguments.reject(
                        0, "there are not enough arguments for the format", "none for " + format.substring(start, at));
            }
            highest = Math.max(highest, position);
            try {
                result.append(verb.apply(values.get(position)));
            } catch (ValueException failure) {
                failure.throwIfPastLimit();
                throw arguments.reject(
                        position,
                        "it does not suit its place in the format",
                        format.substring(start, at) + ": " + failure.describe());
            }
            ValueLimits.checkStringLength(result.length());
        }
        arguments.require(
                highest + 1 >= values.size(), highest + 1, "too many arguments: the format does not use this one");
        return result.toString();
    }

    private int explicitPosition(int start) {
        int position = format.startsWith("0", at) ? 0 : number();
        if (position == 0 || !take(']')) {
            throw malformed(start);
        }
        return position;
    }

    private int number() {
        long number = 0;
        while (at < format.length() && format.charAt(at) >= '0' && format.charAt(at) <= '9') {
            number = number * 10 + format.charAt(at++) - '0';
            ValueLimits.checkStringLength(number);
        }
        return (int) number;
    }

    private boolean take(char symbol) {
        boolean present = at < format.length() && format.charAt(at) == symbol;
        at += present ? 1 : 0;
        return present;
    }

    private RuntimeException malformed(int start) {
        return arguments.reject(
                0,
                "the format has an unknown or unfinished verb (write %% for a percent sign)",
                Text.quote(format.substring(start, Math.min(at + 1, format.length()))));
    }
}
