package dev.loam.engine.config;

import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A semantic version. Build metadata is kept for its name, and breaks ties only. */
public record Version(long major, long minor, long patch, String prerelease, String build)
        implements Comparable<Version> {
    private static final Pattern FORM = Pattern.compile(
            "v?([0-9]{1,18})(?:\\.([0-9]{1,18}))?(?:\\.([0-9]{1,18}))?(?:-([0-9A-Za-z.-]+))?(?:\\+([0-9A-Za-z.-]+))?");

    /** Missing parts are zero. */
    public static Optional<Version> tryParse(String text) {
        Matcher parts = FORM.matcher(text);
        if (!parts.matches()) {
            return Optional.empty();
        }
        return Optional.of(new Version(
                number(parts.group(1)),
                number(parts.group(2)),
                number(parts.group(3)),
                Objects.requireNonNullElse(parts.group(4), ""),
                Objects.requireNonNullElse(parts.group(5), "")));
    }

    public boolean isPrerelease() {
        return !prerelease.isEmpty();
    }

    boolean hasNumbersOf(Version other) {
        return major == other.major && minor == other.minor && patch == other.patch;
    }

    /** The order of semantic versioning, in which build metadata does not count. */
    int comparePrecedence(Version other) {
        if (!hasNumbersOf(other)) {
            return Arrays.compare(new long[] {major, minor, patch}, new long[] {other.major, other.minor, other.patch});
        }
        if (!isPrerelease() || !other.isPrerelease()) {
            return Boolean.compare(other.isPrerelease(), isPrerelease());
        }
        return Arrays.compare(
                prerelease.split("\\.", -1), other.prerelease.split("\\.", -1), Version::compareIdentifiers);
    }

    @Override
    public int compareTo(Version other) {
        int order = comparePrecedence(other);
        return order != 0 ? order : build.compareTo(other.build);
    }

    @Override
    public String toString() {
        return major + "." + minor + "." + patch + (isPrerelease() ? "-" + prerelease : "")
                + (build.isEmpty() ? "" : "+" + build);
    }

    private static int compareIdentifiers(String left, String right) {
        boolean leftNumeric = left.chars().allMatch(Character::isDigit);
        boolean rightNumeric = right.chars().allMatch(Character::isDigit);
        if (leftNumeric != rightNumeric) {
            return leftNumeric ? -1 : 1;
        }
        return leftNumeric && left.length() != right.length()
                ? Integer.compare(left.length(), right.length())
                : left.compareTo(right);
    }

    private static long number(@Nullable String digits) {
        return digits == null ? 0 : Long.parseLong(digits);
    }
}
