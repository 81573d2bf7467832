package dev.loam.engine.function;

import dev.loam.engine.value.Type;
import dev.loam.engine.value.Value;
import dev.loam.engine.value.ValueException;
import dev.loam.engine.value.ValueLimits;
import java.util.List;

final class PatternFunctions {
    private PatternFunctions() {}

    static List<Builtin> define() {
        return List.of(
                Builtin.named("regex")
                        .string("pattern")
                        .string("string")
                        .returns(PatternFunctions::matchType)
                        .body(arguments -> pattern(arguments)
                                .first(arguments.string(1))
                                .orElseThrow(
                                        () -> new ValueException("the pattern does not match any part of the string"))),
                Builtin.named("regexall")
                        .string("pattern")
                        .string("string")
                        .returns(arguments -> Type.list(matchType(arguments)))
                        .body(arguments -> Value.list(
                                Shapes.element(arguments.resultType()),
                                pattern(arguments)
                                        .all(
                                                arguments.string(1),
                                                arguments.context().cancellation()))),
                Builtin.named("replace")
                        .string("str")
                        .string("substr")
                        .string("replace")
                        .text(PatternFunctions::replace));
    }

    private static Regex pattern(Arguments arguments) {
        return Regex.compile(arguments.string(0), arguments, 0);
    }

    private static Type matchType(Arguments arguments) {
        return arguments.get(0).isKnown() ? pattern(arguments).matchType(arguments) : Type.DYNAMIC;
    }

    private static String replace(Arguments arguments) {
        String text = arguments.string(0);
        String sought = arguments.string(1);
        String replacement = arguments.string(2);
        if (sought.length() > 1 && sought.startsWith("/") && sought.endsWith("/")) {
            return Regex.compile(sought.substring(1, sought.length() - 1), arguments, 1)
                    .replace(text, replacement, arguments.context().cancellation());
        }
        if (sought.isEmpty()) {
            ValueLimits.checkStringLength(text.length() + (text.length() + 1L) * replacement.length());
            StringBuilder result = new StringBuilder(replacement);
            text.codePoints().forEach(point -> result.appendCodePoint(point).append(replacement));
            return result.toString();
        }
        long length = text.length();
        for (int at = text.indexOf(sought); at >= 0; at = text.indexOf(sought, at + sought.length())) {
            length += replacement.length() - sought.length();
        }
        ValueLimits.checkStringLength(length);
        return text.replace(sought, replacement);
    }
}
