package dev.loam.engine.value;

/** How large a value may be. Every value is checked as it is made; code that could allocate much more checks first. */
public final class ValueLimits {
    /** Characters in one string. */
    public static final int MAX_STRING_LENGTH = 100_000_000;
    /** Direct members of one collection. */
    public static final int MAX_ELEMENTS = 4_000_000;
    /** Parts at any depth, a shared part counted each time it appears. Every 16 characters of a string count as one. */
    public static final long MAX_SIZE = 32_000_000;
    /** Collections inside one another. */
    public static final int MAX_DEPTH = 256;
    /** A number other than zero lies between ten to the minus this and ten to this. */
    public static final int MAX_DECIMAL_EXPONENT = 10_000;

    /** Far above {@link #MAX_SIZE}, since one empty list can have a type of a million parts. */
    static final long MAX_TYPE_SIZE = 1L << 31;

    /** Bytes of working space: a buffer that doubles as it grows, and the copy that is made of it. */
    private static final int BUILDING_A_CHARACTER = 4;

    private static final int BUILDING_A_MEMBER = 64;

    private ValueLimits() {}

    public static void checkStringLength(long length) {
        if (length > MAX_STRING_LENGTH) {
            throw ValueException.pastLimit(
                    "the string would be longer than the limit of " + MAX_STRING_LENGTH + " characters");
        }
        Meter.foresee(BUILDING_A_CHARACTER * length);
    }

    public static void checkElements(long count) {
        if (count > MAX_ELEMENTS) {
            throw ValueException.pastLimit(
                    "the collection would have more than the limit of " + MAX_ELEMENTS + " elements");
        }
        Meter.foresee(BUILDING_A_MEMBER * count);
    }

    public static void checkSize(long size) {
        if (size > MAX_SIZE) {
            throw ValueException.pastLimit("the value would have more than the limit of " + MAX_SIZE + " parts");
        }
    }

    public static void checkDepth(int depth) {
        if (depth > MAX_DEPTH) {
            throw ValueException.pastLimit(
                    "the value would be nested deeper than the limit of " + MAX_DEPTH + " levels");
        }
    }

    /** What the value counts towards {@link #MAX_SIZE}. Constant time. */
    public static long sizeOf(Value value) {
        return switch (value.unmarked()) {
            case StringValue(String text) -> 1 + text.length() / 16;
            case Sequence sequence -> sequence.contents().size();
            case Mapping mapping -> mapping.contents().size();
            default -> 1;
        };
    }
}
