package dev.loam.engine.function;

import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.loam.engine.value.ValueException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A pattern for one name, with {@code *}, {@code ?}, classes and backslash escapes. */
final class Glob {
    private final @Nullable Pattern pattern;

    Glob(String source) {
        try {
            pattern = source.chars().anyMatch(symbol -> "*?[\\".indexOf(symbol) >= 0)
                    ? Pattern.compile(translate(source), Pattern.DOTALL)
                    : null;
        } catch (PatternSyntaxException _) {
            throw new ValueException("the pattern has a malformed character class");
        }
    }

    boolean isLiteral() {
        return pattern == null;
    }

    boolean matches(String name) {
        return Objects.requireNonNull(pattern).matches(name);
    }

    private static String translate(String source) {
        StringBuilder regex = new StringBuilder();
        int[] points = source.codePoints().toArray();
        boolean inClass = false;
        for (int at = 0; at < points.length; ) {
            int point = points[at++];
            if (point == '[' && !inClass) {
                boolean negated = at < points.length && (points[at] == '^' || points[at] == '!');
                regex.append(negated ? "[^" : "[");
                at += negated ? 1 : 0;
                inClass = true;
            } else if (inClass && (point == ']' || point == '-')) {
                regex.appendCodePoint(point);
                inClass = point == '-';
            } else if (!inClass && (point == '*' || point == '?')) {
                regex.append(point == '*' ? ".*" : ".");
            } else {
                regex.append("\\x{")
                        .append(Integer.toHexString(point == '\\' && at < points.length ? points[at++] : point))
                        .append('}');
            }
        }
        return regex.toString();
    }
}
