package dev.loam.engine.function;

import dev.loam.engine.value.Conversion;
import dev.loam.engine.value.NumberValue;
import dev.loam.engine.value.Type;
import dev.loam.engine.value.Value;
import dev.loam.engine.value.ValueException;
import java.math.BigInteger;
import java.util.List;
import java.util.function.UnaryOperator;

final class NumberFunctions {
    private static final int MOST_DIGITS = 10_000;

    private NumberFunctions() {}

    static List<Builtin> define() {
        return List.of(
                unary("abs", NumberValue::abs, Builtin.Accepts.LATE_MARKS),
                unary("ceil", NumberValue::ceil),
                unary("floor", NumberValue::floor),
                Builtin.named("signum")
                        .number("num")
                        .returns(Type.NUMBER)
                        .body(arguments -> Value.of(Long.signum(arguments.integer(0)))),
                Builtin.named("log")
                        .number("num")
                        .number("base")
                        .returns(Type.NUMBER)
                        .body(arguments -> real(Reals.log(arguments.number(0).toDouble())
                                / Reals.log(arguments.number(1).toDouble()))),
                Builtin.named("pow")
                        .number("num")
                        .number("power")
                        .returns(Type.NUMBER)
                        .body(arguments -> real(Reals.pow(
                                arguments.number(0).toDouble(),
                                arguments.number(1).toDouble()))),
                extreme("min", -1),
                extreme("max", 1),
                Builtin.named("sum")
                        .parameter("list", Type.DYNAMIC)
                        .returns(Type.NUMBER)
                        .body(NumberFunctions::sum),
                Builtin.named("parseint")
                        .parameter("number", Type.DYNAMIC)
                        .number("base")
                        .returns(arguments -> {
                            arguments.require(arguments.type(0).equals(Type.STRING), 0, "it must be a string");
                            return Type.NUMBER;
                        })
                        .body(NumberFunctions::parseInteger));
    }

    private static Builtin unary(String name, UnaryOperator<NumberValue> operation, Builtin.Accepts... accepts) {
        return Builtin.named(name)
                .number("num", accepts)
                .returns(Type.NUMBER)
                .body(arguments -> operation.apply(arguments.number(0)));
    }

    private static Builtin extreme(String name, int direction) {
        return Builtin.named(name)
                .rest("numbers", Type.NUMBER)
                .returns(Type.NUMBER)
                .body(arguments -> {
                    if (arguments.count() == 0) {
                        throw new ValueException("it needs at least one number");
                    }
                    NumberValue best = arguments.number(0);
                    for (int index = 1; index < arguments.count(); index++) {
                        if (Integer.signum(arguments.number(index).compareTo(best)) == direction) {
                            best = arguments.number(index);
                        }
                    }
                    return best;
                });
    }

    private static Value real(double result) {
        if (Double.isNaN(result)) {
            throw new ValueException("the result is not a real number");
        }
        return NumberValue.ofDouble(result);
    }

    private static Value sum(Arguments arguments) {
        arguments.require(Shapes.isSequence(arguments.type(0)), 0, "it must be a list, set or tuple of numbers");
        arguments.require(!arguments.elements(0).isEmpty(), 0, "an empty list has no sum");
        if (!arguments.areWhollyKnown()) {
            return arguments.unknownResult();
        }
        return arguments.elements(0).stream()
                .map(element -> {
                    arguments.require(!element.isNull(), 0, "its elements must not be null");
                    try {
                        return (NumberValue) Conversion.convert(element, Type.NUMBER);
                    } catch (ValueException _) {
                        throw arguments.reject(0, "its elements must be numbers");
                    }
                })
                .reduce(NumberValue::add)
                .orElseThrow();
    }

    private static Value parseInteger(Arguments arguments) {
        long base = arguments.integer(1);
        arguments.require(base >= 2 && base <= 62, 1, "the base must be from 2 to 62");
        String text = arguments.string(0);
        arguments.require(text.length() <= MOST_DIGITS, 0, "it has more than the limit of " + MOST_DIGITS + " digits");
        String digits = text.startsWith("-") || text.startsWith("+") ? text.substring(1) : text;
        BigInteger total = BigInteger.ZERO;
        boolean valid = !digits.isEmpty();
        for (int at = 0; valid && at < digits.length(); at++) {
            char symbol = digits.charAt(at);
            int digit = symbol < 0x80 ? Character.digit(symbol, 36) : -1;
            digit += base > 36 && symbol >= 'A' && symbol <= 'Z' ? 26 : 0;
            valid = digit >= 0 && digit < base;
            total = total.multiply(BigInteger.valueOf(base)).add(BigInteger.valueOf(digit));
        }
        if (!valid) {
            throw arguments.reject(0, arguments.quoted(0) + " is not an integer in that base");
        }
        return NumberValue.of(text.startsWith("-") ? total.negate() : total);
    }
}
