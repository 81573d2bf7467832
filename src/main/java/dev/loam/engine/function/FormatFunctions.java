package dev.loam.engine.function;

import dev.loam.engine.function.Builtin.Accepts;
import dev.loam.engine.value.Refinement;
import dev.loam.engine.value.Sequence;
import dev.loam.engine.value.Type;
import dev.loam.engine.value.Value;
import dev.loam.engine.value.ValueLimits;
import java.util.ArrayList;
import java.util.List;

final class FormatFunctions {
    private FormatFunctions() {}

    static List<Builtin> define() {
        return List.of(
                signature("format").returns(Type.STRING).body(FormatFunctions::format),
                signature("formatlist").returns(Shapes.STRINGS).body(FormatFunctions::formatList));
    }

    private static Builtin.Signature signature(String name) {
        return Builtin.named(name)
                .string("format")
                .rest("args", Type.DYNAMIC, Accepts.NULL, Accepts.UNKNOWN, Accepts.UNTYPED);
    }

    private static Value format(Arguments arguments) {
        if (arguments.areWhollyKnown()) {
            return Value.of(new FormatString(arguments).apply(arguments.all()));
        }
        String format = arguments.string(0);
        return arguments
                .unknownResult()
                .refined(Refinement.NONE.withPrefix(format.substring(0, Math.max(0, format.indexOf('%')))));
    }

    private static Value formatList(Arguments arguments) {
        int length = -1;
        boolean known = true;
        for (int index = 1; index < arguments.count(); index++) {
            Value value = arguments.get(index);
            if (!Shapes.hasKnownLength(value)) {
                known &= !Shapes.isSequence(value.type()) && !value.type().equals(Type.DYNAMIC);
            } else if (value instanceof Sequence sequence) {
                arguments.require(
                        length < 0 || length == sequence.elements().size(),
                        index,
                        "its length differs from that of an earlier list");
                length = sequence.elements().size();
            }
        }
        if (!known) {
            return arguments.unknownResult();
        }
        List<Value> results = new ArrayList<>();
        long total = 0;
        for (int row = 0; row < (length < 0 ? 1 : length); row++) {
            arguments.checkCancellation();
            List<Value> values = new ArrayList<>();
            for (Value value : arguments.all()) {
                values.add(
                        value instanceof Sequence sequence ? sequence.elements().get(row) : value);
            }
            if (values.stream().allMatch(Value::isWhollyKnown)) {
                String text = new FormatString(arguments).apply(values);
                total += text.length();
                ValueLimits.checkStringLength(total);
                results.add(Value.of(text));
            } else {
                results.add(Value.unknown(Type.STRING).notNull());
            }
        }
        return Value.list(Type.STRING, results);
    }
}
