package dev.loam.operator;

import io.javaoperatorsdk.operator.api.config.Utils;
import io.quarkus.runtime.Quarkus;
import io.quarkus.runtime.QuarkusApplication;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/** Starts Quarkus, which serves {@code /healthz}, {@code /readyz} and {@code /metrics} and runs the operator. */
public final class OperatorMain {
    private static final AtomicReference<@Nullable OperatorSettings> SETTINGS = new AtomicReference<>();

    private OperatorMain() {}

    /** Returns the exit code once the operator has stopped. */
    public static int run(OperatorSettings settings) {
        SETTINGS.set(settings);
        int colon = settings.http().lastIndexOf(':');
        String host = settings.http().substring(0, Math.max(colon, 0));
        System.setProperty("quarkus.http.host", host.isEmpty() ? "0.0.0.0" : host);
        System.setProperty("quarkus.http.port", settings.http().substring(colon + 1));
        // The SDK would add a dozen fields of its own to each log line.
        System.setProperty(Utils.USE_MDC_ENV_KEY, "false");
        AtomicInteger exitCode = new AtomicInteger();
        Quarkus.run((Class<? extends QuarkusApplication>) null, (code, failure) -> {
            exitCode.set(code);
            // Given this handler, Quarkus says nothing of a failed start, and its log is closed by now.
            if (failure != null) {
                System.err.println("The operator cannot start on " + settings.http() + ". "
                        + ExceptionUtils.getRootCauseMessage(failure));
            }
        });
        return exitCode.get();
    }

    static OperatorSettings settings() {
        return Objects.requireNonNull(SETTINGS.get(), "Start the operator with: loam operator");
    }
}
