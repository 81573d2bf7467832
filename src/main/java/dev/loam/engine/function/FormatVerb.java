package dev.loam.engine.function;

import dev.loam.engine.value.BoolValue;
import dev.loam.engine.value.Conversion;
import dev.loam.engine.value.NumberValue;
import dev.loam.engine.value.StringValue;
import dev.loam.engine.value.Type;
import dev.loam.engine.value.Value;
import dev.loam.engine.value.ValueException;
import dev.loam.engine.value.ValueJson;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Locale;

/**
 * One verb of a format, such as {@code %-8.2f}.
 *
 * @param precision negative if there is none
 */
record FormatVerb(char letter, String flags, int width, int precision) {
    static final String LETTERS = "vtbdoxXeEfgGsq";

    private static final int MOST_DIGITS = 10_000;

    String apply(Value value) {
        if (value.isNull() && letter != 'v') {
            throw new ValueException("only %v can show a null");
        }
        return switch (letter) {
            case 'v' -> padText(plain(value));
            case 't' -> Conversion.convert(value, Type.BOOL) == BoolValue.TRUE ? "true" : "false";
            case 's' -> padText(truncated(value));
            case 'q' -> padText(ValueJson.encodeUntyped(Value.of(truncated(value))));
            case 'b', 'd', 'o', 'x', 'X' -> integer((NumberValue) Conversion.convert(value, Type.NUMBER));
            default -> real((NumberValue) Conversion.convert(value, Type.NUMBER));
        };
    }

    private boolean has(char flag) {
        return flags.indexOf(flag) >= 0;
    }

    private String plain(Value value) {
        return switch (value) {
            case StringValue(String text) when !has('#') -> text;
            case NumberValue number when !has('#') -> new FormatVerb('g', "", 0, -1).real(number);
            default -> ValueJson.encodeUntyped(value);
        };
    }

    private String truncated(Value value) {
        String text = Shapes.text(Conversion.convert(value, Type.STRING));
        if (precision <= 0) {
            return text;
        }
        Characters characters = new Characters(text);
        return characters.slice(0, Math.min(precision, characters.count()));
    }

    private String padText(String text) {
        if (width == 0) {
            return text;
        }
        String padding = (has('0') ? "0" : " ").repeat(Math.max(0, width - new Characters(text).count()));
        return has('-') ? text + padding : padding + text;
    }

    private String padNumber(String sign, String digits, boolean withZeros) {
        int missing = Math.max(0, width - sign.length() - digits.length());
        if (withZeros) {
            return sign + "0".repeat(missing) + digits;
        }
        return has('-') ? sign + digits + " ".repeat(missing) : " ".repeat(missing) + sign + digits;
    }

    private String sign(boolean negative) {
        return negative ? "-" : has('+') ? "+" : has(' ') ? " " : "";
    }

    private String integer(NumberValue number) {
        if (!number.isInteger()) {
            throw new ValueException("a whole number is required");
        }
        if (precision == 0 && number.signum() == 0) {
            return "";
        }
        int radix = switch (letter) {
            case 'b' -> 2;
            case 'o' -> 8;
            case 'd' -> 10;
            default -> 16;
        };
        String digits = number.toBigInteger().abs().toString(radix);
        String prefix = !has('#') || letter == 'd' ? "" : letter == 'o' ? "0" : "0" + letter;
        return padNumber(
                sign(number.signum() < 0) + prefix,
                "0".repeat(Math.max(0, precision - digits.length()))
                        + (letter == 'X' ? digits.toUpperCase(Locale.ROOT) : digits),
                has('0') && !has('-') && precision < 0);
    }

    private String real(NumberValue number) {
        if (number.isInfinite()) {
            return padNumber(number.signum() < 0 ? "-" : has(' ') ? " " : "+", "Inf", false);
        }
        if (precision > MOST_DIGITS) {
            throw new ValueException("the precision is past the limit of " + MOST_DIGITS + " digits");
        }
        int places = precision < 0 ? 6 : precision;
        String digits = switch (letter) {
            case 'f' ->
                number.exact().abs().setScale(places, RoundingMode.HALF_EVEN).toPlainString();
            case 'e', 'E' -> scientific(rounded(number, places + 1), places + 1);
            default -> general(number);
        };
        boolean negative = number.signum() < 0
                || (number.signum() == 0 && number.toString().startsWith("-"));
        return padNumber(sign(negative), digits, has('0'));
    }

    private String general(NumberValue number) {
        BigDecimal decimal = (precision < 0 ? number.shortest().abs() : rounded(number, Math.max(1, precision)))
                .stripTrailingZeros();
        int exponent = exponent(decimal);
        return exponent < -4 || exponent >= (precision < 0 ? 6 : Math.max(1, precision))
                ? scientific(decimal, decimal.precision())
                : decimal.toPlainString();
    }

    private String scientific(BigDecimal decimal, int significant) {
        int exponent = exponent(decimal);
        return decimal.scaleByPowerOfTen(-exponent)
                        .setScale(significant - 1, RoundingMode.HALF_EVEN)
                        .toPlainString()
                + (Character.isUpperCase(letter) ? "E" : "e")
                + (exponent < 0 ? "-" : "+")
                + (Math.abs(exponent) < 10 ? "0" : "")
                + Math.abs(exponent);
    }

    private static BigDecimal rounded(NumberValue number, int significant) {
        return number.exact().abs().round(new MathContext(significant, RoundingMode.HALF_EVEN));
    }

    private static int exponent(BigDecimal decimal) {
        return decimal.signum() == 0 ? 0 : decimal.precision() - decimal.scale() - 1;
    }
}
