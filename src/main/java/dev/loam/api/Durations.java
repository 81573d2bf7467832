package dev.loam.api;

import java.time.Duration;
import java.util.Map;
import java.util.regex.Pattern;

/** Durations as Kubernetes writes them, such as {@code 1h30m}. */
public final class Durations {
    public static final String FORM = "^([0-9]{1,6}([.][0-9]{1,3})?(ms|s|m|h))+$";
    static final String RULE = "self.matches('" + FORM + "') && duration(self) >= duration('1s')";
    static final String MESSAGE = "must be at least 1s, in the units ms, s, m and h, such as 90s or 1h30m";

    private static final Pattern PART = Pattern.compile("([0-9.]+)(ms|s|m|h)");
    private static final Map<String, Long> MILLISECONDS = Map.of("ms", 1L, "s", 1_000L, "m", 60_000L, "h", 3_600_000L);

    private Durations() {}

    /** Reads text that the schema has admitted. */
    public static Duration parse(String text) {
        return Duration.ofMillis(PART.matcher(text)
                .results()
                .mapToLong(part ->
                        Math.round(Double.parseDouble(part.group(1)) * MILLISECONDS.getOrDefault(part.group(2), 0L)))
                .sum());
    }
}
