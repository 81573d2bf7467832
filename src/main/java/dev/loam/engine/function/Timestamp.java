package dev.loam.engine.function;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** A time of RFC 3339, whose offset may be past the 18 hours that {@link ZoneOffset} allows. */
record Timestamp(LocalDateTime local, int offsetMinutes) {
    private static final Pattern STRICT = Pattern.compile(
            "(\\d{4})-(\\d\\d)-(\\d\\d)T(\\d\\d):(\\d\\d):(\\d\\d)(?:\\.(\\d+))?(Z|[-+](?:[01]\\d|2[0-3]):[0-5]\\d)");

    /** What {@code timecmp} reads. */
    private static final Pattern LENIENT = Pattern.compile(
            "(\\d{4})-(\\d\\d)-(\\d\\d)T(\\d\\d?):(\\d\\d):(\\d\\d)(?:[.,](\\d+))?(Z|[-+](?:[01]\\d|2[0-4]):(?:[0-5]\\d|60))");

    static Timestamp of(Instant instant) {
        return new Timestamp(LocalDateTime.ofInstant(instant, ZoneOffset.UTC), 0);
    }

    static Timestamp parse(Arguments arguments, int index, boolean lenient) {
        Matcher parts = (lenient ? LENIENT : STRICT).matcher(arguments.string(index));
        if (!parts.matches()) {
            throw arguments.reject(
                    index, arguments.quoted(index) + " is not an RFC 3339 timestamp, such as \"2030-01-31T09:00:00Z\"");
        }
        int[] fields = IntStream.rangeClosed(1, 6)
                .map(group -> Integer.parseInt(parts.group(group)))
                .toArray();
        int nanos = Integer.parseInt(Objects.requireNonNullElse(parts.group(7), "") + "000000000", 0, 9, 10);
        try {
            return new Timestamp(
                    LocalDateTime.of(fields[0], fields[1], fields[2], fields[3], fields[4], fields[5], nanos),
                    offsetMinutes(parts.group(8)));
        } catch (DateTimeException failure) {
            throw arguments.reject(index, "there is no such date or time", failure.getMessage());
        }
    }

    static int offsetMinutes(String zone) {
        return zone.equals("Z")
                ? 0
                : (zone.startsWith("-") ? -1 : 1)
                        * (Integer.parseInt(zone, 1, 3, 10) * 60 + Integer.parseInt(zone, 4, 6, 10));
    }

    static String digits(int number, int width) {
        String digits = Integer.toString(Math.abs(number));
        return (number < 0 ? "-" : "") + "0".repeat(Math.max(0, width - digits.length())) + digits;
    }

    Instant instant() {
        return local.minusMinutes(offsetMinutes).toInstant(ZoneOffset.UTC);
    }

    String offset(String separator) {
        return (offsetMinutes < 0 ? "-" : "+")
                + digits(Math.abs(offsetMinutes) / 60, 2)
                + separator
                + digits(Math.abs(offsetMinutes) % 60, 2);
    }

    String zone() {
        return offsetMinutes == 0 ? "Z" : offset(":");
    }

    @Override
    public String toString() {
        return digits(local.getYear(), 4) + "-" + digits(local.getMonthValue(), 2) + "-"
                + digits(local.getDayOfMonth(), 2) + "T" + digits(local.getHour(), 2) + ":"
                + digits(local.getMinute(), 2) + ":" + digits(local.getSecond(), 2) + zone();
    }
}
