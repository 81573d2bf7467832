package dev.loam.engine.function;

import dev.loam.engine.function.Builtin.Accepts;
import dev.loam.engine.value.Mark;
import dev.loam.engine.value.Type;
import dev.loam.engine.value.Value;
import dev.loam.engine.value.Values;
import java.util.List;
import java.util.stream.Collectors;

/** Functions that change a value's type or its marks. */
final class ConversionFunctions {
    private ConversionFunctions() {}

    static List<Builtin> define() {
        return List.of(
                to("tobool", Type.BOOL),
                to("tonumber", Type.NUMBER),
                to("tostring", Type.STRING),
                to("tolist", Shapes.ANY_LIST),
                to("toset", Type.set(Type.DYNAMIC)),
                to("tomap", Type.map(Type.DYNAMIC)),
                anyValue("sensitive")
                        .orNull()
                        .body(arguments -> arguments.get(0).marked(Mark.SENSITIVE)),
                anyValue("nonsensitive").orNull().body(arguments -> declassify(arguments.get(0))),
                anyValue("issensitive")
                        .returns(Type.BOOL)
                        .body(arguments -> arguments.get(0).isKnown()
                                ? Value.of(arguments.get(0).marks().contains(Mark.SENSITIVE))
                                : arguments.unknownResult()),
                anyValue("ephemeralasnull")
                        .orNull()
                        .body(arguments -> Values.ephemeralAsNull(
                                arguments.get(0).isKnown()
                                        ? arguments.get(0)
                                        : Value.unknown(arguments.type(0)).marked(arguments.outerMarks()))));
    }

    private static Builtin.Signature anyValue(String name) {
        return Builtin.named(name)
                .parameter("value", Type.DYNAMIC, Accepts.NULL, Accepts.UNKNOWN, Accepts.UNTYPED, Accepts.MARKS);
    }

    private static Value declassify(Value value) {
        return value.unmarked()
                .marked(value.marks().stream()
                        .filter(mark -> mark != Mark.SENSITIVE)
                        .collect(Collectors.toUnmodifiableSet()));
    }

    private static Builtin to(String name, Type target) {
        return Builtin.named(name)
                .parameter("v", Type.DYNAMIC, Accepts.NULL, Accepts.UNTYPED, Accepts.MARKS)
                .returns(arguments -> {
                    if (!arguments.get(0).isKnown()) {
                        Builtin.convert(arguments.get(0), target, 0);
                    }
                    return target;
                })
                .orNull()
                .body(arguments -> Builtin.convert(arguments.get(0), target, 0));
    }
}
