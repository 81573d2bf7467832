package dev.loam.engine.function;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import dev.loam.engine.cache.Recent;
import dev.loam.engine.diagnostic.Cancellation;
import dev.loam.engine.value.Type;
import dev.loam.engine.value.Value;
import dev.loam.engine.value.ValueLimits;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** A compiled pattern in RE2's syntax. */
final class Regex {
    private static final Recent<String, Regex> COMPILED = new Recent<>(200_000, regex -> regex.weight);

    private final Pattern pattern;

    private final long weight;

    private Regex(String source) {
        weight = PatternSize.check(source) + 100L;
        pattern = Pattern.compile(CaseFolding.makeSafe(source));
    }

    static Regex compile(String source, Arguments arguments, int index) {
        try {
            return COMPILED.getOrMake(source, () -> new Regex(source));
        } catch (PatternSyntaxException failure) {
            throw arguments.reject(
                    index,
                    "it is not a valid regular expression",
                    failure.getDescription() + " in " + failure.getPattern());
        } catch (StackOverflowError _) {
            throw arguments.reject(index, "the regular expression is nested too deeply");
        }
    }

    /** A string without groups, a tuple for numbered groups, an object for named ones. */
    Type matchType(Arguments arguments) {
        int named = pattern.namedGroups().size();
        if (named == 0) {
            return pattern.groupCount() == 0
                    ? Type.STRING
                    : Type.tuple(Collections.nCopies(pattern.groupCount(), Type.STRING));
        }
        arguments.require(named == pattern.groupCount(), 0, "a pattern cannot have both named and unnamed groups");
        Map<String, Type> attributes = new HashMap<>();
        pattern.namedGroups().keySet().forEach(name -> attributes.put(name, Type.STRING));
        return Type.object(attributes);
    }

    Optional<Value> first(String text) {
        Matcher matcher = pattern.matcher(text);
        return matcher.find() ? Optional.of(captures(matcher)) : Optional.empty();
    }

    List<Value> all(String text, Cancellation cancellation) {
        List<Value> matches = new ArrayList<>();
        eachMatch(text, cancellation, match -> {
            matches.add(captures(match));
            ValueLimits.checkElements(matches.size());
        });
        return matches;
    }

    String replace(String text, String template, Cancellation cancellation) {
        StringBuilder result = new StringBuilder();
        int[] copied = {0};
        eachMatch(text, cancellation, match -> {
            result.append(text, copied[0], match.start());
            expand(template, match, result);
            copied[0] = match.end();
        });
        return result.append(text, copied[0], text.length()).toString();
    }

    /** An empty match straight after another does not count. */
    private void eachMatch(String text, Cancellation cancellation, Consumer<Matcher> action) {
        Matcher matcher = pattern.matcher(text);
        int previousEnd = -1;
        for (int from = 0; from <= text.length() && matcher.find(from); ) {
            cancellation.check();
            int end = matcher.end();
            if (end > previousEnd) {
                action.accept(matcher);
            }
            previousEnd = end;
            from = end > matcher.start()
                    ? end
                    : end + (end < text.length() ? Character.charCount(text.codePointAt(end)) : 1);
        }
    }

    private Value captures(Matcher match) {
        if (pattern.groupCount() == 0) {
            return group(match, 0);
        }
        if (pattern.namedGroups().isEmpty()) {
            return Value.tuple(IntStream.rangeClosed(1, pattern.groupCount())
                    .mapToObj(number -> group(match, number))
                    .toList());
        }
        Map<String, Value> groups = new HashMap<>();
        pattern.namedGroups().forEach((name, number) -> groups.put(name, group(match, number)));
        return Value.object(groups);
    }

    private static Value group(Matcher match, int number) {
        String text = match.group(number);
        return text == null ? Value.nullOf(Type.STRING) : Value.of(text);
    }

    /** A reference is a dollar sign and the longest word after it, with or without braces. A missing group is empty. */
    private void expand(String template, Matcher match, StringBuilder result) {
        for (int at = 0; at < template.length(); ) {
            char symbol = template.charAt(at++);
            if (symbol != '$') {
                result.append(symbol);
                continue;
            }
            boolean braced = template.startsWith("{", at);
            int start = braced ? at + 1 : at;
            int end = start;
            while (end < template.length()
                    && (Character.isLetterOrDigit(template.charAt(end)) || template.charAt(end) == '_')) {
                end++;
            }
            if (end == start || (braced && !template.startsWith("}", end))) {
                result.append('$');
                at += template.startsWith("$", at) ? 1 : 0;
                continue;
            }
            int number = groupNumber(template.substring(start, end));
            result.append(number < 0 ? "" : Objects.requireNonNullElse(match.group(number), ""));
            ValueLimits.checkStringLength(result.length());
            at = braced ? end + 1 : end;
        }
        ValueLimits.checkStringLength(result.length());
    }

    private int groupNumber(String name) {
        boolean numeric = name.length() < 9
                && name.chars().allMatch(digit -> digit >= '0' && digit <= '9')
                && (name.length() == 1 || name.charAt(0) != '0');
        int number = numeric ? Integer.parseInt(name) : pattern.namedGroups().getOrDefault(name, -1);
        return number <= pattern.groupCount() ? number : -1;
    }
}
