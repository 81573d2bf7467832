package dev.loam.engine.function;

import dev.loam.engine.value.BoolValue;
import dev.loam.engine.value.NumberValue;
import dev.loam.engine.value.Text;
import dev.loam.engine.value.Value;
import dev.loam.engine.value.ValueException;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** What a YAML scalar means to tofu: YAML 1.2's numbers, with 1.1's booleans and timestamps. */
final class YamlScalars {
    static final String STANDARD = "tag:yaml.org,2002:";

    private static final Pattern DECIMAL = Pattern.compile("[-+]?(\\.[0-9]++|[0-9]++(\\.[0-9]*+)?)([eE][-+]?[0-9]++)?");
    private static final Pattern RADIX = Pattern.compile("0o[0-7]++|0x[0-9a-fA-F]++");
    private static final Pattern TIMESTAMP = Pattern.compile(
            "(\\d{4})-(\\d\\d?)-(\\d\\d?)(?:([Tt]| +)(\\d\\d?):(\\d\\d?):(\\d\\d?)(?:[.,]\\d+)?(Z|[-+]\\d\\d:\\d\\d)?)?");

    private YamlScalars() {}

    static Value resolve(String tag, String text, boolean plain, boolean quoted) {
        String kind = tag.startsWith(STANDARD) ? tag.substring(STANDARD.length()) : tag;
        if (!List.of("", "str", "binary", "bool", "int", "float", "null", "timestamp")
                .contains(kind)) {
            throw new ValueException("the tag " + tag + " is not supported");
        }
        if (kind.equals("binary")) {
            if (!text.replace("\n", "").matches("(?:[\\p{Alnum}+/]{4})*+(?:[\\p{Alnum}+/]{2}[\\p{Alnum}+/=]=)?")) {
                throw new ValueException("a !!binary value must be Base64");
            }
            return Value.of(text);
        }
        if (kind.equals("str") || quoted || (!plain && kind.isEmpty())) {
            return Value.of(text);
        }
        if (kind.equals("null")) {
            return Value.NULL;
        }
        return word(text)
                .or(() -> number(text))
                .or(() -> timestamp(text))
                .or(() -> Optional.of(Value.of(text)).filter(_ -> kind.isEmpty()))
                .orElseThrow(() -> new ValueException(Text.quote(text) + " is not a valid !!" + kind));
    }

    private static Optional<Value> word(String text) {
        return switch (text) {
            case "y", "Y", "yes", "Yes", "YES", "on", "On", "ON", "true", "True", "TRUE" -> Optional.of(BoolValue.TRUE);
            case "n", "N", "no", "No", "NO", "off", "Off", "OFF", "false", "False", "FALSE" ->
                Optional.of(BoolValue.FALSE);
            case "", "~", "null", "Null", "NULL" -> Optional.of(Value.NULL);
            case ".inf", ".Inf", ".INF", "+.inf", "+.Inf", "+.INF" ->
                Optional.of(NumberValue.ofDouble(Double.POSITIVE_INFINITY));
            case "-.inf", "-.Inf", "-.INF" -> Optional.of(NumberValue.ofDouble(Double.NEGATIVE_INFINITY));
            case ".nan", ".NaN", ".NAN" -> throw new ValueException("NaN is not a number of the language");
            default -> Optional.empty();
        };
    }

    private static Optional<Value> number(String text) {
        if (DECIMAL.matcher(text).matches()) {
            return Optional.of(NumberValue.parse(text));
        }
        if (!RADIX.matcher(text).matches()) {
            return Optional.empty();
        }
        try {
            long bits = Long.parseUnsignedLong(text.substring(2), text.charAt(1) == 'o' ? 8 : 16);
            return Optional.of(
                    bits >= 0 ? Value.of(bits) : NumberValue.of(new BigInteger(Long.toUnsignedString(bits))));
        } catch (NumberFormatException _) {
            throw new ValueException(text + " does not fit in 64 bits");
        }
    }

    private static Optional<Value> timestamp(String text) {
        Matcher parts = TIMESTAMP.matcher(text);
        // A zone goes with the letter T, and with it alone.
        if (!parts.matches() || (parts.group(4) != null && parts.group(4).isBlank() != (parts.group(8) == null))) {
            return Optional.empty();
        }
        int[] fields = IntStream.of(1, 2, 3, 5, 6, 7)
                .map(group -> Integer.parseInt(Objects.requireNonNullElse(parts.group(group), "0")))
                .toArray();
        try {
            LocalDateTime local = LocalDateTime.of(fields[0], fields[1], fields[2], fields[3], fields[4], fields[5]);
            return Optional.of(Value.of(
                    new Timestamp(local, Timestamp.offsetMinutes(Objects.requireNonNullElse(parts.group(8), "Z")))
                            .toString()));
        } catch (DateTimeException _) {
            return Optional.empty();
        }
    }
}
