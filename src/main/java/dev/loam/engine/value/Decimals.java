package dev.loam.engine.value;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Between decimal text and binary numbers. */
final class Decimals {
    private static final Pattern NUMBER =
            Pattern.compile("([+-]?)(?:([Ii]nf)|(\\d*+)(?:\\.(\\d*+))?(?:([eEpP])([+-]?\\d++))?)");
    private static final int MAX_LENGTH = 2 * ValueLimits.MAX_DECIMAL_EXPONENT + 1000;

    private Decimals() {}

    static NumberValue parse(String text) {
        if (isShortInteger(text)) {
            return NumberValue.whole(Long.parseLong(text), NumberValue.TEXT_PRECISION);
        }
        Matcher parts = NUMBER.matcher(text);
        if (!parts.matches()) {
            throw notANumber();
        }
        boolean negative = parts.group(1).equals("-");
        if (parts.group(2) != null) {
            return NumberValue.infinity(negative, NumberValue.TEXT_PRECISION);
        }
        String fraction = Objects.requireNonNullElse(parts.group(4), "");
        String digits = parts.group(3) + fraction;
        if (digits.isEmpty()) {
            throw notANumber();
        }
        if (text.length() > MAX_LENGTH) {
            throw new ValueException("the number has more than the limit of " + MAX_LENGTH + " digits");
        }
        BigInteger mantissa = new BigInteger(negative ? "-" + digits : digits);
        if (mantissa.signum() == 0) {
            return NumberValue.zero(negative, NumberValue.TEXT_PRECISION);
        }
        int exponent = parts.group(6) == null ? 0 : exponent(parts.group(6));
        boolean binary = "p".equalsIgnoreCase(parts.group(5));
        return scaled(Dyadic.of(mantissa, binary ? exponent : 0), (binary ? 0 : exponent) - fraction.length());
    }

    private static boolean isShortInteger(String text) {
        for (int at = 0; at < text.length(); at++) {
            if (text.charAt(at) < '0' || text.charAt(at) > '9') {
                return false;
            }
        }
        return !text.isEmpty() && text.length() <= 18;
    }

    private static int exponent(String text) {
        BigInteger exponent = new BigInteger(text);
        if (exponent.abs().compareTo(BigInteger.valueOf(2L * MAX_LENGTH)) > 0) {
            throw NumberValue.outOfRange();
        }
        return exponent.intValue();
    }

    private static NumberValue scaled(Dyadic number, int power) {
        Dyadic scale = Dyadic.powerOfTen(Math.abs(power));
        return NumberValue.rounded(
                power < 0 ? number.divide(scale, NumberValue.TEXT_PRECISION) : number.multiply(scale),
                NumberValue.TEXT_PRECISION);
    }

    private static ValueException notANumber() {
        return new ValueException("a number is required");
    }

    /** The shortest decimal within half a unit of the last place, on either side; of two such, the nearer. */
    static BigDecimal shortest(Dyadic number, int precision) {
        BigDecimal exact = number.toDecimal();
        BigDecimal halfUnit = new Dyadic(BigInteger.ONE, number.magnitude() - precision - 1).toDecimal();
        // A decimal exactly halfway reads back as the neighbour whose last bit is zero.
        int worstComparison = number.bits() < precision ? 0 : -1;
        Predicate<BigDecimal> readsBack =
                candidate -> candidate.subtract(exact).abs().compareTo(halfUnit) <= worstComparison;
        int tooFew = 0;
        int enough = precision / 3 + 2;
        while (enough - tooFew > 1) {
            int digits = (tooFew + enough) / 2;
            if (readsBack.test(nearest(exact, digits))) {
                enough = digits;
            } else {
                tooFew = digits;
            }
        }
        return nearest(exact, enough).stripTrailingZeros();
    }

    private static BigDecimal nearest(BigDecimal exact, int digits) {
        return exact.round(new MathContext(digits, RoundingMode.HALF_EVEN));
    }
}
