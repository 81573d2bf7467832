package dev.loam.cli;

import dev.loam.engine.diagnostic.Cancellation;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.DiagnosticException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Tells the user why a command ended, without a stack trace unless {@code LOAM_DEBUG} asks for one. */
final class Failures {
    private Failures() {}

    static int report(Throwable failure) {
        Terminal.report(describe(failure));
        if (UserEnvironment.get("LOAM_DEBUG").isPresent()) {
            failure.printStackTrace(Terminal.ERR);
        }
        return 1;
    }

    private static List<Diagnostic> describe(Throwable failure) {
        return switch (failure) {
            case DiagnosticException mistakes -> mistakes.diagnostics();
            case Cancellation.CancelledException stopped -> List.of(stopped.diagnostic());
            case UncheckedIOException wrapper -> describe(Objects.requireNonNull(wrapper.getCause()));
            case NoSuchFileException missing -> error("No such file", missing.getMessage());
            case AccessDeniedException denied -> error("Permission denied", denied.getMessage());
            case IOException other -> error("Input or output failed", other.getMessage());
            case OutOfMemoryError _ ->
                error("Out of memory", "Give Java more, for example with LOAM_JAVA_OPTS=-Xmx8g.");
            case io.fabric8.kubernetes.client.KubernetesClientException refused ->
                List.of(ClusterOptions.describe(refused));
            default -> error("Internal error", failure + ". This is a fault in Loam; LOAM_DEBUG=1 shows where.");
        };
    }

    private static List<Diagnostic> error(String summary, @Nullable String detail) {
        return List.of(Diagnostic.error(summary, Objects.requireNonNullElse(detail, "")));
    }
}
