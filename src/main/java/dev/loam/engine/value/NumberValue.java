package dev.loam.engine.value;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.OptionalLong;

/**
 * A binary floating-point number that carries its precision, since tofu's results depend on it: 512 bits when read from
 * text, 64 from an integer, 53 from a double. It may be infinite. A result that is not a number throws {@link ValueException}.
 */
public final class NumberValue implements Value, Comparable<NumberValue> {
    public static NumberValue of(long number) {
        throw new UnsupportedOperationException();
    }

    public static NumberValue of(BigInteger number) {
        throw new UnsupportedOperationException();
    }

    public static NumberValue ofDouble(double number) {
        throw new UnsupportedOperationException();
    }
    /** Reads what tofu's conversion from a string reads, "Inf" included. */
    public static NumberValue parse(String text) {
        throw new UnsupportedOperationException();
    }

    public NumberValue add(NumberValue other) {
        throw new UnsupportedOperationException();
    }

    public NumberValue subtract(NumberValue other) {
        throw new UnsupportedOperationException();
    }

    public NumberValue multiply(NumberValue other) {
        throw new UnsupportedOperationException();
    }

    public NumberValue divide(NumberValue other) {
        throw new UnsupportedOperationException();
    }

    public NumberValue modulo(NumberValue other) {
        throw new UnsupportedOperationException();
    }

    public NumberValue negate() {
        throw new UnsupportedOperationException();
    }

    public NumberValue abs() {
        throw new UnsupportedOperationException();
    }

    public NumberValue floor() {
        throw new UnsupportedOperationException();
    }

    public NumberValue ceil() {
        throw new UnsupportedOperationException();
    }

    public int signum() {
        throw new UnsupportedOperationException();
    }

    public boolean isInfinite() {
        throw new UnsupportedOperationException();
    }

    public boolean isInteger() {
        throw new UnsupportedOperationException();
    }
    /** Present for a whole number that fits. */
    public OptionalLong asLong() {
        throw new UnsupportedOperationException();
    }
    /** Truncates towards zero. */
    public BigInteger toBigInteger() {
        throw new UnsupportedOperationException();
    }

    public double toDouble() {
        throw new UnsupportedOperationException();
    }
    /** The exact binary value, for rounding to a given number of digits. */
    public BigDecimal exact() {
        throw new UnsupportedOperationException();
    }
    /** The fewest decimal digits that identify it at its precision. */
    public BigDecimal shortest() {
        throw new UnsupportedOperationException();
    }

    @Override
    public int compareTo(NumberValue other) {
        throw new UnsupportedOperationException();
    }
    /** As {@code tostring} gives it: plain decimal digits, "+Inf" or "-Inf". */
    @Override
    public String toString() {
        return "";
    }

    @Override
    public Type type() {
        return Type.NUMBER;
    }
}
