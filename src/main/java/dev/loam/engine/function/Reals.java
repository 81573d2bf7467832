package dev.loam.engine.function;

/** Logarithms and powers, rounded at the steps where tofu's are, since the last digit shows in a plan. */
final class Reals {
    private Reals() {}

    static double log(double number) {
        return StrictMath.log(number);
    }

    /** The whole part of the power goes by repeated squaring, so 10 to the 23rd is not the nearest double. */
    static double pow(double base, double power) {
        if (base == 1 || (base == -1 && Double.isInfinite(power))) {
            return 1;
        }
        double whole = Math.floor(Math.abs(power));
        double fraction = Math.abs(power) - whole;
        if (base == 0 || !Double.isFinite(base) || whole >= 0x1p62 || (fraction != 0 && base < 0)) {
            return StrictMath.pow(base, power);
        }
        if (Math.abs(power) == 0.5) {
            return power > 0 ? Math.sqrt(base) : 1 / Math.sqrt(base);
        }
        if (fraction > 0.5) {
            fraction--;
            whole++;
        }
        double mantissa = fraction == 0 ? 1 : StrictMath.exp(fraction * log(base));
        long exponent = 0;
        long squareExponent = Math.getExponent(base);
        double square = Math.scalb(base, (int) -squareExponent);
        for (long bits = (long) whole; bits != 0; bits >>= 1) {
            if (Math.abs(squareExponent) > 4096) {
                return StrictMath.pow(base, power);
            }
            if ((bits & 1) == 1) {
                mantissa *= square;
                exponent += squareExponent;
            }
            square *= square;
            int carry = Math.getExponent(square);
            square = Math.scalb(square, -carry);
            squareExponent = 2 * squareExponent + carry;
        }
        return power < 0 ? Math.scalb(1 / mantissa, (int) -exponent) : Math.scalb(mantissa, (int) exponent);
    }
}
