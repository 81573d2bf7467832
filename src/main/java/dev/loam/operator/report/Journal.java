package dev.loam.operator.report;

import dev.loam.api.Stack;
import io.fabric8.kubernetes.api.model.EventBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Instant;
import java.util.HexFormat;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import org.apache.commons.lang3.StringUtils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;

/** The log lines and Events of one run. */
public final class Journal {
    private static final Logger LOG = LoggerFactory.getLogger("dev.loam.run");
    private static final int LONGEST_EVENT = 1024;

    private final KubernetesClient client;
    private final Stack stack;
    private final Redactor redactor;
    private final String run =
            HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextInt());

    public Journal(KubernetesClient client, Stack stack, Redactor redactor) {
        this.client = client;
        this.stack = stack;
        this.redactor = redactor;
    }

    public void log(String message) {
        log(LOG::info, message);
    }

    public void debug(String message) {
        if (LOG.isDebugEnabled()) {
            log(LOG::debug, message);
        }
    }

    public void fault(Throwable fault) {
        StringWriter trace = new StringWriter();
        fault.printStackTrace(new PrintWriter(trace));
        log(LOG::error, trace.toString());
    }

    public void normal(String reason, String message) {
        log(LOG::info, reason, message);
        event("Normal", reason, message);
    }

    public void warning(String reason, String message) {
        log(LOG::warn, reason, message);
        event("Warning", reason, message);
    }

    private void log(Consumer<String> level, String reason, String message) {
        try (var _ = MDC.putCloseable("reason", reason)) {
            log(level, message);
        }
    }

    private void log(Consumer<String> level, String message) {
        try (var _ = MDC.putCloseable("namespace", stack.namespace());
                var _ = MDC.putCloseable("stack", stack.name());
                var _ = MDC.putCloseable("run", run)) {
            level.accept(redactor.text(message));
        }
    }

    private void event(String type, String reason, String message) {
        String now = Conditions.now();
        String prefix = StringUtils.stripEnd(StringUtils.left(stack.name(), 200), ".-");
        Instant time = Instant.now();
        try {
            client.resource(new EventBuilder()
                            .withNewMetadata()
                            .withNamespace(stack.namespace())
                            .withName("%s.%x%08x".formatted(prefix, time.getEpochSecond(), time.getNano()))
                            .endMetadata()
                            .withNewInvolvedObject()
                            .withApiVersion(stack.getApiVersion())
                            .withKind(stack.getKind())
                            .withNamespace(stack.namespace())
                            .withName(stack.name())
                            .withUid(stack.getMetadata().getUid())
                            .endInvolvedObject()
                            .withType(type)
                            .withReason(reason)
                            .withMessage(StringUtils.abbreviate(redactor.text(message), LONGEST_EVENT))
                            .withNewSource()
                            .withComponent("loam")
                            .endSource()
                            .withFirstTimestamp(now)
                            .withLastTimestamp(now)
                            .withCount(1)
                            .build())
                    .create();
        } catch (KubernetesClientException refused) {
            // A terminating namespace takes no Events, and the log has the text.
            debug("The Event was not stored: " + refused.getMessage());
        }
    }
}
