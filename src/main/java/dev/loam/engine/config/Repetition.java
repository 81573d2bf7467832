package dev.loam.engine.config;

import dev.loam.engine.hcl.Expression;
import java.util.Optional;

/** How many instances a resource or a module call has. */
public sealed interface Repetition {
    record Single() implements Repetition {}

    record Count(Expression expression) implements Repetition {}

    record ForEach(Expression expression) implements Repetition {}

    record Enabled(Expression expression) implements Repetition {}

    default Optional<Expression> argument() {
        return switch (this) {
            case Single _ -> Optional.empty();
            case Count(Expression expression) -> Optional.of(expression);
            case ForEach(Expression expression) -> Optional.of(expression);
            case Enabled(Expression expression) -> Optional.of(expression);
        };
    }
}
