package dev.loam.engine.provider;

import java.util.List;
import java.util.function.Function;

/**
 * A provider's answer. Errors often come beside a usable result. A crash or a broken connection is an error too; the result
 * then holds a null value.
 */
public record Reply<T>(T result, List<ProviderDiagnostic> diagnostics) {
    public static <T> Reply<T> of(T result) {
        return new Reply<>(result, List.of());
    }

    public <R> Reply<R> map(Function<T, R> change) {
        return new Reply<>(change.apply(result), diagnostics);
    }

    public boolean hasErrors() {
        return diagnostics.stream().anyMatch(complaint -> complaint.diagnostic().isError());
    }
}
