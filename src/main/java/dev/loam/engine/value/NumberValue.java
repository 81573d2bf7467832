package dev.loam.engine.value;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * A binary floating-point number that carries its precision, since tofu's results depend on it: 512 bits when read from
 * text, 64 from an integer, 53 from a double. It may be infinite. A result that is not a number throws {@link ValueException}.
 *
 * <p>Whole numbers are equal if they are the same number; others if they have the same {@link #shortest} digits.
 */
public final class NumberValue implements Value, Comparable<NumberValue> {
    static final int TEXT_PRECISION = 512;
    private static final int INTEGER_PRECISION = 64;
    private static final int DOUBLE_PRECISION = 53;
    private static final int MAX_BINARY_EXPONENT =
            (int) Math.ceil(ValueLimits.MAX_DECIMAL_EXPONENT * Math.log(10) / Math.log(2));

    /** The value, if {@link #wide} is null and the number is finite. Every whole number that fits is held here. */
    private final long small;

    private final @Nullable Dyadic wide;
    private final int precision;
    /** Tells minus zero and minus infinity too. */
    private final boolean negative;

    private final boolean infinite;
    private @Nullable BigDecimal shortest;

    private NumberValue(long small, @Nullable Dyadic wide, int precision, boolean negative, boolean infinite) {
        this.small = small;
        this.wide = wide;
        this.precision = precision;
        this.negative = negative;
        this.infinite = infinite;
        Meter.spend(weight());
    }

    public static NumberValue of(long number) {
        return whole(number, INTEGER_PRECISION);
    }

    public static NumberValue of(BigInteger number) {
        return rounded(Dyadic.of(number, 0), Math.max(INTEGER_PRECISION, number.bitLength()));
    }

    public static NumberValue ofDouble(double number) {
        if (Double.isNaN(number)) {
            throw new ValueException("the result is not a number");
        }
        if (Double.isInfinite(number)) {
            return infinity(number < 0, DOUBLE_PRECISION);
        }
        if (number == 0) {
            return zero(1 / number < 0, DOUBLE_PRECISION);
        }
        int exponent = Math.getExponent(number) - (DOUBLE_PRECISION - 1);
        return rounded(Dyadic.of(BigInteger.valueOf((long) Math.scalb(number, -exponent)), exponent), DOUBLE_PRECISION);
    }

    /** Reads what tofu's conversion from a string reads, "Inf" included. */
    public static NumberValue parse(String text) {
        return Decimals.parse(text);
    }

    static NumberValue whole(long number, int precision) {
        return new NumberValue(number, null, precision, number < 0, false);
    }

    static NumberValue zero(boolean negative, int precision) {
        return new NumberValue(0, null, precision, negative, false);
    }

    static NumberValue infinity(boolean negative, int precision) {
        return new NumberValue(0, null, precision, negative, true);
    }

    static NumberValue rounded(Dyadic exact, int precision) {
        Dyadic number = exact.round(precision);
        if (Math.abs(number.magnitude()) > MAX_BINARY_EXPONENT) {
            throw outOfRange();
        }
        if (number.exponent() >= 0 && number.magnitude() <= Long.SIZE) {
            BigInteger whole = number.truncate();
            if (whole.bitLength() < Long.SIZE) {
                return whole(whole.longValue(), precision);
            }
        }
        return new NumberValue(0, number, precision, number.mantissa().signum() < 0, false);
    }

    static ValueException outOfRange() {
        int limit = ValueLimits.MAX_DECIMAL_EXPONENT;
        return new ValueException("the number is beyond the limits of 1e-" + limit + " to 1e" + limit);
    }

    public NumberValue add(NumberValue other) {
        int bits = Math.max(precision, other.precision);
        if (infinite && other.infinite && negative != other.negative) {
            throw new ValueException("infinities of opposite signs have no sum");
        }
        if (infinite || other.infinite) {
            return infinity(infinite ? negative : other.negative, bits);
        }
        if (isZero() && other.isZero()) {
            return zero(negative && other.negative, bits);
        }
        if (wide == null && other.wide == null && bits >= INTEGER_PRECISION) {
            long sum = small + other.small;
            if (((small ^ sum) & (other.small ^ sum)) >= 0) {
                return whole(sum, bits);
            }
        }
        return rounded(dyadic().add(other.dyadic()), bits);
    }

    public NumberValue subtract(NumberValue other) {
        return add(other.negate());
    }

    /** Unlike the other operations, it gains the precision that its result needs, up to that of text. */
    public NumberValue multiply(NumberValue other) {
        int bits = Math.max(precision, other.precision);
        if (infinite || other.infinite) {
            if (isZero() || other.isZero()) {
                throw new ValueException("zero cannot be multiplied by infinity");
            }
            return infinity(negative != other.negative, bits);
        }
        if (isZero() || other.isZero()) {
            return zero(negative != other.negative, bits);
        }
        if (wide == null && other.wide == null && bits >= INTEGER_PRECISION) {
            long product = small * other.small;
            if (Math.multiplyHigh(small, other.small) == product >> 63) {
                return whole(product, bits);
            }
        }
        Dyadic product = dyadic().multiply(other.dyadic()).round(TEXT_PRECISION);
        return rounded(product, Math.max(bits, product.bits()));
    }

    public NumberValue divide(NumberValue other) {
        int bits = Math.max(precision, other.precision);
        if ((isZero() && other.isZero()) || (infinite && other.infinite)) {
            throw new ValueException("zero cannot be divided by zero, nor infinity by infinity");
        }
        if (infinite || other.isZero()) {
            return infinity(negative != other.negative, bits);
        }
        if (isZero() || other.infinite) {
            return zero(negative != other.negative, bits);
        }
        return rounded(dyadic().divide(other.dyadic(), bits), bits);
    }

    /** Has the sign and the precision of this number. The remainder after zero is the number itself. */
    public NumberValue modulo(NumberValue other) {
        if (other.isZero()) {
            return this;
        }
        if (infinite || other.infinite) {
            throw new ValueException("infinity has no remainder");
        }
        if (isZero()) {
            return zero(negative && !other.negative, precision);
        }
        if (wide == null && other.wide == null && precision >= INTEGER_PRECISION) {
            return whole(small % other.small, precision);
        }
        Dyadic times = Dyadic.of(divide(other).toBigInteger(), 0).round(precision);
        return rounded(
                dyadic().add(times.multiply(other.dyadic()).round(precision).negate()), precision);
    }

    public NumberValue negate() {
        if (wide == null && small != Long.MIN_VALUE) {
            return new NumberValue(-small, null, precision, !negative, infinite);
        }
        return rounded(dyadic().negate(), precision);
    }

    public NumberValue abs() {
        return negative ? negate() : this;
    }

    public NumberValue floor() {
        return infinite
                ? this
                : wide == null ? whole(small, precision) : rounded(Dyadic.of(wide.floor(), 0), precision);
    }

    public NumberValue ceil() {
        return wide == null ? floor() : rounded(Dyadic.of(wide.negate().floor().negate(), 0), precision);
    }

    public int signum() {
        return isZero() ? 0 : negative ? -1 : 1;
    }

    public boolean isInfinite() {
        return infinite;
    }

    public boolean isInteger() {
        return !infinite && (wide == null || wide.exponent() >= 0);
    }

    /** Present for a whole number that fits. */
    public OptionalLong asLong() {
        return wide == null && !infinite ? OptionalLong.of(small) : OptionalLong.empty();
    }

    /** Truncates towards zero. */
    public BigInteger toBigInteger() {
        return dyadic().truncate();
    }

    public double toDouble() {
        double magnitude = infinite ? Double.POSITIVE_INFINITY : wide == null ? (double) small : wide.toDouble();
        return Math.copySign(magnitude, negative ? -1.0 : 1.0);
    }

    /** The exact binary value, for rounding to a given number of digits. */
    public BigDecimal exact() {
        return dyadic().toDecimal();
    }

    /** The fewest decimal digits that identify it at its precision. */
    public BigDecimal shortest() {
        BigDecimal digits = shortest;
        if (digits == null) {
            digits = needsAllDigits()
                    ? BigDecimal.valueOf(small).stripTrailingZeros()
                    : Decimals.shortest(dyadic(), precision);
            shortest = digits;
        }
        return digits;
    }

    private boolean needsAllDigits() {
        return wide == null
                && !infinite
                && (precision >= INTEGER_PRECISION || (small > -(1L << 53) && small < 1L << 53));
    }

    private boolean isZero() {
        return small == 0 && wide == null && !infinite;
    }

    private Dyadic dyadic() {
        if (infinite) {
            throw new ValueException("a finite number is required");
        }
        return wide == null ? Dyadic.of(BigInteger.valueOf(small), 0) : wide;
    }

    /** By exact value, so two equal numbers of different precision may still compare as less and greater. */
    @Override
    public int compareTo(NumberValue other) {
        if (infinite || other.infinite) {
            return Integer.compare(infinite ? signum() : 0, other.infinite ? other.signum() : 0);
        }
        if (wide == null && other.wide == null) {
            return Long.compare(small, other.small);
        }
        return dyadic().add(other.dyadic().negate()).mantissa().signum();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        if (!(other instanceof NumberValue number)) {
            return false;
        }
        if (infinite || number.infinite || isInteger() || number.isInteger()) {
            return compareTo(number) == 0;
        }
        return precision == number.precision
                ? compareTo(number) == 0
                : shortest().compareTo(number.shortest()) == 0;
    }

    @Override
    public int hashCode() {
        return wide == null
                ? Long.hashCode(small)
                : isInteger() ? wide.hashCode() : shortest().hashCode();
    }

    /** As {@code tostring} gives it: plain decimal digits, "+Inf" or "-Inf". */
    @Override
    public String toString() {
        if (infinite) {
            return negative ? "-Inf" : "+Inf";
        }
        if (isZero()) {
            return negative ? "-0" : "0";
        }
        return needsAllDigits() ? Long.toString(small) : shortest().toPlainString();
    }

    @Override
    public Type type() {
        return Type.NUMBER;
    }

    long weight() {
        return wide == null ? Weights.NUMBER : 3L * Weights.NUMBER + precision / Byte.SIZE;
    }
}
