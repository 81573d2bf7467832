package dev.loam.engine.render;

import dev.loam.engine.plan.Action;
import dev.loam.engine.value.BoolValue;
import dev.loam.engine.value.NumberValue;
import dev.loam.engine.value.StringValue;
import dev.loam.engine.value.Text;
import dev.loam.engine.value.Value;
import dev.loam.engine.value.ValueException;
import dev.loam.engine.value.ValueJson;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Compares primitives, of which a string may hold several lines or a JSON document. */
final class StringDiffs {
    private StringDiffs() {}

    static Diff compare(Sides sides) {
        Value before = sides.before();
        Value after = sides.after();
        boolean differs = !Objects.equals(before, after) && !sides.present().allMatch(Value::isNull);
        Value oldDocument = document(before);
        Value newDocument = document(after);
        if ((before == null || oldDocument != null) && (after == null || newDocument != null)) {
            return sides.diff(
                    differs, new Diff.Json(ValueDiffs.UNTYPED.compare(new Sides(oldDocument, newDocument, List.of()))));
        }
        boolean multiline =
                sides.present().anyMatch(value -> value instanceof StringValue(String text) && text.contains("\n"));
        if (oldDocument != null
                || newDocument != null
                || (multiline && !sides.present().allMatch(value -> value instanceof StringValue))) {
            return sides.diff(true, new Diff.Retyped(compare(sides.onlyBefore()), compare(sides.onlyAfter())));
        }
        List<String> old = lines(before);
        List<String> fresh = lines(after);
        // A heredoc would not show a change to the white space at its ends.
        if (multiline && !(differs && old.equals(fresh))) {
            return sides.diff(
                    differs,
                    new Diff.Lines(Alignment.inOrder(old, fresh, (_, _) -> false).stream()
                            .map(pair -> new Diff.Line(
                                    before == null || after == null
                                            ? Action.NO_OP
                                            : pair.before() < 0
                                                    ? Action.CREATE
                                                    : pair.after() < 0 ? Action.DELETE : Action.NO_OP,
                                    pair.before() < 0 ? fresh.get(pair.after()) : old.get(pair.before())))
                            .toList()));
        }
        String text = differs && before != null && after != null
                ? literal(before) + " -> " + literal(after)
                : literal(sides.either());
        return sides.diff(differs, new Diff.Literal(text));
    }

    /** Nobody evaluates a plan's text, so the start of a template is not escaped. */
    static String quote(String text) {
        return Text.quote(text).replace("$${", "${").replace("%%{", "%{");
    }

    private static String literal(Value value) {
        return switch (value) {
            case StringValue(String text) -> quote(text);
            case BoolValue truth -> String.valueOf(truth.isTrue());
            case NumberValue number -> number.toString();
            default -> "null";
        };
    }

    private static List<String> lines(@Nullable Value value) {
        return value instanceof StringValue(String text) ? List.of(text.strip().split("\n", -1)) : List.of();
    }

    private static @Nullable Value document(@Nullable Value value) {
        if (!(value instanceof StringValue(String text)) || !(text.startsWith("{") || text.startsWith("["))) {
            return null;
        }
        try {
            return ValueJson.decodeUntyped(text);
        } catch (ValueException _) {
            return null;
        }
    }
}
