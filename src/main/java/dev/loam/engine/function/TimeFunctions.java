package dev.loam.engine.function;

import dev.loam.engine.value.Type;
import dev.loam.engine.value.Value;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

final class TimeFunctions {
    private static final Pattern DURATION_PART =
            Pattern.compile("(\\d{1,40}\\.?\\d{0,40}|\\.\\d{1,40})(ns|[u\u00b5\u03bc]s|ms|s|m|h)");

    private TimeFunctions() {}

    static List<Builtin> define() {
        return List.of(
                Builtin.named("timestamp")
                        .returns(Type.STRING)
                        .body(arguments ->
                                arguments.context().impure() ? stamp(Instant.now()) : arguments.unknownResult()),
                Builtin.named("plantimestamp")
                        .returns(Type.STRING)
                        .orNull()
                        .body(arguments -> arguments
                                .context()
                                .planTime()
                                .map(TimeFunctions::stamp)
                                .orElse(arguments.unknownResult())),
                Builtin.named("timeadd")
                        .string("timestamp")
                        .string("duration")
                        .orNull()
                        .text(arguments -> {
                            Timestamp start = Timestamp.parse(arguments, 0, false);
                            return new Timestamp(start.local().plusNanos(nanoseconds(arguments)), start.offsetMinutes())
                                    .toString();
                        }),
                Builtin.named("timecmp")
                        .string("timestamp_a")
                        .string("timestamp_b")
                        .returns(Type.NUMBER)
                        .body(arguments -> Value.of(Integer.signum(Timestamp.parse(arguments, 0, true)
                                .instant()
                                .compareTo(Timestamp.parse(arguments, 1, true).instant())))),
                Builtin.named("formatdate").string("format").string("time").text(TimeFunctions::formatDate));
    }

    private static Value stamp(Instant instant) {
        return Value.of(Timestamp.of(instant).toString());
    }

    private static long nanoseconds(Arguments arguments) {
        String text = arguments.string(1);
        String parts = text.startsWith("-") || text.startsWith("+") ? text.substring(1) : text;
        if (parts.equals("0")) {
            return 0;
        }
        BigInteger total = BigInteger.ZERO;
        Matcher part = DURATION_PART.matcher(parts);
        do {
            if (!part.lookingAt()) {
                throw arguments.reject(
                        1,
                        arguments.quoted(1)
                                + " is not a duration such as \"1h30m\"; the units are ns, us, ms, s, m and h");
            }
            long unit = switch (part.group(2)) {
                case "ns" -> 1;
                case "ms" -> 1_000_000;
                case "s" -> 1_000_000_000;
                case "m" -> 60_000_000_000L;
                case "h" -> 3_600_000_000_000L;
                default -> 1000;
            };
            total = total.add(scaled(part.group(1), unit));
            part.region(part.end(), parts.length());
        } while (part.regionStart() < parts.length());
        total = text.startsWith("-") ? total.negate() : total;
        arguments.require(total.bitLength() < Long.SIZE, 1, "a duration is at most 292 years");
        return total.longValue();
    }

    /** The fraction goes through a double, so that a third of an hour, written out, is twenty minutes. */
    private static BigInteger scaled(String number, long unit) {
        String[] halves = (number + ".").split("\\.", -1);
        String fraction = halves[1].substring(0, Math.min(19, halves[1].length()));
        long rest = (long) (Double.parseDouble("0" + fraction) * (unit / Math.pow(10, fraction.length())));
        return new BigInteger("0" + halves[0])
                .multiply(BigInteger.valueOf(unit))
                .add(BigInteger.valueOf(rest));
    }

    private static String formatDate(Arguments arguments) {
        String format = arguments.string(0);
        Timestamp time = Timestamp.parse(arguments, 1, false);
        StringBuilder result = new StringBuilder();
        boolean quoted = false;
        for (int at = 0; at < format.length(); ) {
            int start = at;
            char symbol = format.charAt(at++);
            if (format.startsWith("''", start)) {
                result.append('\'');
                at++;
            } else if (symbol == '\'') {
                quoted = !quoted;
            } else if (quoted || symbol >= 0x80 || !Character.isLetter(symbol)) {
                result.append(symbol);
            } else {
                while (at < format.length() && format.charAt(at) == symbol) {
                    at++;
                }
                result.append(field(format.substring(start, at), time, arguments));
            }
        }
        arguments.require(!quoted, 0, "a quote is not closed");
        return result.toString();
    }

    private static String field(String verb, Timestamp time, Arguments arguments) {
        LocalDateTime local = time.local();
        int width = verb.length();
        return switch (verb) {
            case "YYYY" -> Timestamp.digits(local.getYear(), 4);
            case "YY" -> Timestamp.digits(local.getYear() % 100, 2);
            case "M", "MM" -> Timestamp.digits(local.getMonthValue(), width);
            case "MMM", "MMMM" -> english(local.getMonth().name(), width);
            case "D", "DD" -> Timestamp.digits(local.getDayOfMonth(), width);
            case "EEE", "EEEE" -> english(local.getDayOfWeek().name(), width);
            case "h", "hh" -> Timestamp.digits(local.getHour(), width);
            case "H", "HH" -> Timestamp.digits((local.getHour() + 11) % 12 + 1, width);
            case "AA" -> local.getHour() < 12 ? "AM" : "PM";
            case "aa" -> local.getHour() < 12 ? "am" : "pm";
            case "m", "mm" -> Timestamp.digits(local.getMinute(), width);
            case "s", "ss" -> Timestamp.digits(local.getSecond(), width);
            case "Z" -> time.zone();
            case "ZZZ" -> time.offsetMinutes() == 0 ? "UTC" : time.offset("");
            case "ZZZZ" -> time.offset("");
            case "ZZZZZ" -> time.offset(":");
            default ->
                throw arguments.reject(0, "the format has an unknown verb (put plain letters in single quotes)", verb);
        };
    }

    private static String english(String name, int width) {
        return name.charAt(0)
                + name.substring(1, width == 3 ? 3 : name.length()).toLowerCase(Locale.ROOT);
    }
}
