package dev.loam.operator.run;

import dev.loam.api.Annotations;
import dev.loam.api.Reasons;
import dev.loam.engine.address.Addresses;
import dev.loam.engine.address.ResourceInstance;
import dev.loam.engine.diagnostic.DiagnosticException;
import dev.loam.operator.report.RunFailure;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** The one-time annotations that must not act again when a Stack is made again over the same state. */
record Requests(RunContext context, Memory memory) {
    /** Commas and {@code @} count only outside quoted keys. */
    private static final Pattern PART = Pattern.compile("(?:\"(?:\\\\.|[^\"\\\\])*+\"|[^,@])++|@.*", Pattern.DOTALL);

    /** The annotation's value, unless it has been handled. */
    Optional<String> open(String annotation) {
        return context.stack.annotation(annotation).filter(value -> !value.equals(memory.handled.get(annotation)));
    }

    void handle(String annotation) {
        context.stack.annotation(annotation).ifPresent(value -> {
            memory.handled.put(annotation, value);
            context.report.handled(annotation, value);
        });
    }

    void reopen(String annotation) {
        memory.handled.remove(annotation);
        context.report.unhandled(annotation);
    }

    List<ResourceInstance> replacements() {
        return parse(
                "The annotation " + Annotations.REPLACE,
                open(Annotations.REPLACE).stream()
                        .flatMap(value -> PART.matcher(value).results())
                        .map(MatchResult::group)
                        .map(String::strip)
                        .filter(part -> !part.isEmpty() && !part.startsWith("@"))
                        .toList(),
                Addresses::resourceInstance);
    }

    static <T> List<T> parse(String place, List<String> addresses, Function<String, T> parser) {
        try {
            return addresses.stream().map(parser).toList();
        } catch (DiagnosticException failure) {
            throw new RunFailure(
                    Reasons.INVALID_CONFIGURATION, place + " has an invalid address. " + failure.getMessage());
        }
    }
}
