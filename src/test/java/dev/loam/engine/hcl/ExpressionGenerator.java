package dev.loam.engine.hcl;

import java.util.List;
import java.util.Map;
import java.util.Random;

/** Random expressions that are mostly well typed, so that most have a value and some fail. */
final class ExpressionGenerator {
    enum Kind {
        NUMBER,
        STRING,
        BOOL,
        NUMBERS,
        STRINGS,
        MAP,
        OBJECTS
    }

    /** A letter after {@code @} asks for a part of the kind at that place in {@link #LETTERS}; {@code @T} is the form's own. */
    private static final String LETTERS = "NSBLWMO";

    private static final Map<Kind, List<String>> LEAVES = Map.of(
            Kind.NUMBER, List.of("0", "1", "2", "7", "-3", "0.1", "2.5", "1e20", "\"4\""),
            Kind.STRING, List.of("\"\"", "\"a\"", "\"b\"", "\"a-b\"", "\" é \"", "\"12\"", "\"true\""),
            Kind.BOOL, List.of("true", "false"),
            Kind.NUMBERS, List.of("[]", "[1]", "[2, 0, 2]", "tolist([3, 1])", "toset([10, 9])"),
            Kind.STRINGS, List.of("[]", "[\"a\", \"b\"]", "tolist([\"b\"])", "toset([\"b\", \"a\"])"),
            Kind.MAP, List.of("{}", "{ a = 1, b = 2 }", "tomap({ a = 5 })"),
            Kind.OBJECTS, List.of("[]", "[{ name = \"n\", tags = {} }]"));

    private static final List<String> ANY_KIND = List.of(
            "(@B ? @T : @T)",
            "(@B ? @T : @T)",
            "(@B ? @T : null)",
            "try(@T, @T)",
            "[@T, @T][@B ? 0 : 1]",
            "{ k = @T }.k");

    private static final Map<Kind, List<String>> FORMS = Map.of(
            Kind.NUMBER,
            List.of(
                    "(@N + @N)",
                    "(@N - @N * @N)",
                    "(@N / 3)",
                    "(@N % 4)",
                    "(-@N)",
                    "length(@L)",
                    "length(@S)",
                    "@L[0]",
                    "@M.a",
                    "@M[@S]",
                    "max(0, @L...)",
                    "floor(@N)",
                    "lookup(@M, @S, @N)"),
            Kind.STRING,
            List.of(
                    "\"x-${@S}\"",
                    "\"${@N} ${~@B}\"",
                    "\"%{if @B} y%{else~} ${@S}%{endif}\"",
                    "\"%{for k, v in @M}${k}=${v};%{endfor}\"",
                    "upper(@S)",
                    "join(@S, @W)",
                    "coalesce(@S, @S)",
                    "@W[@N]",
                    "tostring(@N)",
                    "jsonencode(@M)",
                    "@O[0].name",
                    "format(\"%s/%v\", @S, @N)"),
            Kind.BOOL,
            List.of(
                    "(@B && @B)",
                    "(@B || @B && @B)",
                    "!@B",
                    "(@N < @N)",
                    "(@N >= @N)",
                    "(@N == @N)",
                    "(@S != @S)",
                    "(@L == @L)",
                    "(@M == @M)",
                    "(@S == null)",
                    "can(@N)",
                    "contains(@W, @S)"),
            Kind.NUMBERS,
            List.of(
                    "[@N, @N]",
                    "[for v in @L : v * @N]",
                    "[for i, v in @L : i if v > @N]",
                    "concat(@L, @L)",
                    "values(@M)",
                    "@N[*]",
                    "tolist(@L)",
                    "toset(@L)",
                    "flatten([@L, @N])"),
            Kind.STRINGS,
            List.of(
                    "[@S, @N]",
                    "[for k, v in @M : \"${k}${v}\" if @B]",
                    "keys(@M)",
                    "@O[*].name",
                    "@O.*.name",
                    "@W[*]",
                    "split(\"-\", @S)",
                    "distinct(@W)",
                    "compact(@W)",
                    "toset(@W)"),
            Kind.MAP,
            List.of(
                    "{ a = @N, (@S) = @N }",
                    "{ for v in @W : v => @N }",
                    "{ for k, v in @M : k => v if @B }",
                    "{ for k, g in { for v in @L : v => v... } : k => length(g) }",
                    "merge(@M, @M)",
                    "tomap(@M)"),
            Kind.OBJECTS,
            List.of(
                    "[{ name = @S, tags = @M }, { name = @S, tags = @M }]", "[for v in @W : { name = v, tags = {} }]",
                    "tolist(@O)", "{ name = @S }[*]"));

    private final Random random;
    private final Map<Kind, List<String>> inputs;
    private final boolean marks;

    /** @param inputs references that may stand where a literal would */
    ExpressionGenerator(long seed, Map<Kind, List<String>> inputs, boolean marks) {
        this.random = new Random(seed);
        this.inputs = inputs;
        this.marks = marks;
    }

    String next() {
        return expression(pick(List.of(Kind.values())), 1 + random.nextInt(3));
    }

    private String expression(Kind wanted, int depth) {
        Kind kind = random.nextInt(40) == 0 ? pick(List.of(Kind.values())) : wanted;
        if (marks && random.nextInt(15) == 0) {
            return "sensitive(" + expression(kind, depth) + ")";
        }
        if (depth == 0) {
            return inputs.containsKey(kind) && random.nextInt(3) == 0 ? pick(inputs.get(kind)) : pick(LEAVES.get(kind));
        }
        String form = pick(random.nextInt(4) == 0 ? ANY_KIND : FORMS.get(kind));
        StringBuilder text = new StringBuilder();
        int from = 0;
        for (int at = form.indexOf('@'); at >= 0; at = form.indexOf('@', from)) {
            char letter = form.charAt(at + 1);
            Kind part = letter == 'T' ? kind : Kind.values()[LETTERS.indexOf(letter)];
            text.append(form, from, at).append(expression(part, random.nextInt(3) == 0 ? 0 : depth - 1));
            from = at + 2;
        }
        return text.append(form.substring(from)).toString();
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
