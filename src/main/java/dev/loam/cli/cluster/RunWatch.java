package dev.loam.cli.cluster;

import dev.loam.api.Annotations;
import dev.loam.api.Condition;
import dev.loam.api.Reasons;
import dev.loam.api.Stack;
import dev.loam.api.StackStatus;
import dev.loam.cli.Terminal;
import dev.loam.engine.diagnostic.Diagnostic;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientTimeoutException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Shows a requested run as it goes, and how it ended. */
final class RunWatch {
    private final Stack before;
    private String shown = "";

    /** @param before the Stack as it was before the request */
    RunWatch(Stack before) {
        this.before = before;
    }

    /** Returns the exit code. */
    int follow(KubernetesClient client, Duration timeout) {
        Stack after;
        try {
            after = client.resource(before)
                    .waitUntilCondition(this::hasEnded, timeout.toMillis(), TimeUnit.MILLISECONDS);
        } catch (KubernetesClientTimeoutException late) {
            throw Diagnostic.error(
                            "The run has not ended in time",
                            "The request stands. If nothing was shown, check that an operator runs and watches this Stack.")
                    .exception();
        }
        if (after == null && before.isMarkedForDeletion()) {
            Terminal.succeed(before.name() + " is deleted.");
            return 0;
        }
        if (after == null) {
            throw Diagnostic.error("The Stack is gone", "It was deleted before the run ended.")
                    .exception();
        }
        return conclude(after);
    }

    private static int conclude(Stack stack) {
        StackStatus status = stack.status();
        if (status.plan() != null && (status.holds(Condition.READY) || isHeld(status))) {
            Terminal.say(HeldPlanText.headline(status.plan()) + " See it with: " + RunRequest.commandOn(stack, "diff"));
            return 2;
        }
        if (!status.holds(Condition.READY)) {
            Terminal.report(List.of(Diagnostic.error(stack.name() + " is not Ready", describe(status))));
            return 1;
        }
        Terminal.succeed(stack.name() + " is Ready.");
        return 0;
    }

    static String describe(StackStatus status) {
        return status.condition(Condition.READY)
                .map(ready -> ready.reason() + ": " + ready.message())
                .orElse("The operator has not run it yet.");
    }

    private static boolean isHeld(StackStatus status) {
        return status.condition(Condition.READY)
                .filter(ready -> Set.of(Reasons.APPROVAL_REQUIRED, Reasons.PLAN_ONLY, Reasons.NOT_CONVERGING)
                        .contains(ready.reason()))
                .isPresent();
    }

    /** Someone else's later request stands in for this one, which the operator may then never see. */
    private boolean hasEnded(@Nullable Stack now) {
        if (now == null) {
            return true;
        }
        StackStatus status = now.status();
        StackStatus.Progress progress = status.progress();
        if (progress != null) {
            show("[%d/%d] %s"
                    .formatted(progress.done(), progress.total(), String.join(", ", progress.running()))
                    .strip());
        }
        Optional<String> asked = now.annotation(Annotations.REQUESTED_AT);
        boolean ended = !asked.equals(before.annotation(Annotations.REQUESTED_AT))
                && asked.isPresent()
                && asked.get().equals(status.lastHandledReconcileAt());
        if (ended) {
            status.history().stream()
                    .limit(1)
                    .filter(entry -> entry.result().equals(Reasons.APPLIED)
                            && !before.status().history().contains(entry))
                    .forEach(entry -> show(entry.message()));
        }
        return ended;
    }

    private void show(String line) {
        if (!line.equals(shown)) {
            shown = line;
            Terminal.say(line);
        }
    }
}
