package dev.loam.engine.value;

import java.math.BigDecimal;
import java.math.BigInteger;

/** The exact number {@code mantissa} times two to the {@code exponent}. The mantissa is odd, or both are zero. */
record Dyadic(BigInteger mantissa, int exponent) {
    private static final BigInteger FIVE = BigInteger.valueOf(5);

    static Dyadic of(BigInteger mantissa, int exponent) {
        int zeros = mantissa.getLowestSetBit();
        return zeros < 0 ? new Dyadic(BigInteger.ZERO, 0) : new Dyadic(mantissa.shiftRight(zeros), exponent + zeros);
    }

    static Dyadic powerOfTen(int power) {
        return new Dyadic(FIVE.pow(power), power);
    }

    int bits() {
        return mantissa.abs().bitLength();
    }

    /** The least power of two above the absolute value. */
    int magnitude() {
        return bits() + exponent;
    }

    Dyadic negate() {
        return new Dyadic(mantissa.negate(), exponent);
    }

    Dyadic add(Dyadic other) {
        int lower = Math.min(exponent, other.exponent);
        return of(mantissa.shiftLeft(exponent - lower).add(other.mantissa.shiftLeft(other.exponent - lower)), lower);
    }

    Dyadic multiply(Dyadic other) {
        return of(mantissa.multiply(other.mantissa), exponent + other.exponent);
    }

    /** Near enough that rounding it to the precision gives what rounding the true quotient would. */
    Dyadic divide(Dyadic other, int precision) {
        int shift = Math.max(0, precision + 2 + other.bits() - bits());
        BigInteger[] division = mantissa.abs().shiftLeft(shift).divideAndRemainder(other.mantissa.abs());
        BigInteger quotient = division[0].shiftLeft(1).add(BigInteger.valueOf(division[1].signum()));
        return of(
                mantissa.signum() == other.mantissa.signum() ? quotient : quotient.negate(),
                exponent - other.exponent - shift - 1);
    }

    /** To the nearest number of that many bits; a tie goes to the even one. */
    Dyadic round(int precision) {
        int excess = bits() - precision;
        if (excess <= 0) {
            return this;
        }
        BigInteger absolute = mantissa.abs();
        BigInteger kept = absolute.shiftRight(excess);
        // The mantissa is odd, so only a single dropped bit can be a tie.
        if (absolute.testBit(excess - 1) && (excess > 1 || kept.testBit(0))) {
            kept = kept.add(BigInteger.ONE);
        }
        return of(mantissa.signum() < 0 ? kept.negate() : kept, exponent + excess);
    }

    BigInteger floor() {
        return mantissa.shiftLeft(exponent);
    }

    BigInteger truncate() {
        return mantissa.signum() < 0 ? negate().floor().negate() : floor();
    }

    BigDecimal toDecimal() {
        return exponent >= 0
                ? new BigDecimal(floor())
                : new BigDecimal(mantissa.multiply(FIVE.pow(-exponent)), -exponent);
    }

    double toDouble() {
        if (magnitude() <= Double.MIN_EXPONENT) {
            return toDecimal().doubleValue();
        }
        Dyadic nearest = round(Double.PRECISION);
        return Math.scalb(nearest.mantissa.doubleValue(), nearest.exponent);
    }
}
