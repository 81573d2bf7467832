package dev.loam.operator.report;

import dev.loam.api.Condition;
import dev.loam.api.Reasons;
import dev.loam.api.Stack;
import dev.loam.api.StackStatus;
import dev.loam.engine.address.ProviderSource;
import dev.loam.engine.plan.Action;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** What Prometheus is told. Only a few gauges are kept for each Stack, so that a thousand stay cheap to scrape. */
public final class Metrics {
    private static final Duration[] BUCKETS = Stream.of(
                    50, 100, 250, 500, 1_000, 2_500, 10_000, 30_000, 120_000, 600_000, 3_600_000)
            .map(Duration::ofMillis)
            .toArray(Duration[]::new);

    private record CallKind(ProviderSource provider, String call, boolean answered) {}

    private final MeterRegistry meters;
    private final Map<CallKind, Timer> callTimers = new ConcurrentHashMap<>();

    public Metrics(MeterRegistry meters) {
        this.meters = meters;
    }

    public void ran(Outcome outcome, Duration took) {
        String result = switch (outcome) {
            case Outcome.Settled settled -> settled.applied().isPresent() ? Reasons.APPLIED : Reasons.UP_TO_DATE;
            case Outcome.Held held -> held.drift() == Outcome.Drift.REPORTED ? Reasons.DRIFT_DETECTED : held.reason();
            case Outcome.Failed failed -> failed.reason();
            case Outcome.Suspended _ -> Reasons.SUSPENDED;
            case Outcome.Interrupted _ -> "Interrupted";
            case Outcome.Released _ -> "Deleted";
        };
        timer("loam.run", "How long runs took, by how they ended", "result", result)
                .record(took);
    }

    public void waited(String priority, Duration took) {
        timer("loam.queue", "How long runs waited for their turn", "priority", priority)
                .record(took);
    }

    public void called(ProviderSource provider, String call, Duration took, boolean answered) {
        callTimers
                .computeIfAbsent(
                        new CallKind(provider, call, answered),
                        _ -> Timer.builder("loam.provider.call")
                                .description("How long calls to providers took")
                                .tags(
                                        "provider",
                                        provider.toString(),
                                        "call",
                                        call,
                                        "answered",
                                        String.valueOf(answered))
                                .register(meters))
                .record(took);
    }

    public void driftCorrected() {
        meters.counter("loam.drift.corrections").increment();
    }

    public void changed(Action action, boolean succeeded) {
        meters.counter(
                        "loam.changes",
                        "action",
                        action.name().toLowerCase(Locale.ROOT),
                        "succeeded",
                        String.valueOf(succeeded))
                .increment();
    }

    public void gauge(String name, String description, Supplier<Number> value) {
        Gauge.builder(name, value).description(description).register(meters);
    }

    /** Returns what takes the Stack's gauges away again. */
    public Runnable follow(Stack stack, StatusWriter status) {
        List<Meter> gauges = List.of(
                gauge(stack, status, "ready", latest -> latest.holds(Condition.READY) ? 1 : 0),
                gauge(stack, status, "stalled", latest -> latest.holds(Condition.STALLED) ? 1 : 0),
                gauge(stack, status, "drifted", latest -> latest.holds(Condition.DRIFTED) ? 1 : 0),
                gauge(stack, status, "plan.held", latest -> latest.plan() == null ? 0 : 1),
                gauge(
                        stack,
                        status,
                        "resources",
                        latest -> latest.state() == null ? 0 : latest.state().resources()));
        return () -> gauges.forEach(meters::remove);
    }

    private Meter gauge(Stack stack, StatusWriter status, String name, ToDoubleFunction<StackStatus> value) {
        return Gauge.builder("loam.stack." + name, () -> value.applyAsDouble(status.latest()))
                .tags("stack_namespace", stack.namespace(), "stack", stack.name())
                .register(meters);
    }

    private Timer timer(String name, String description, String... tags) {
        return Timer.builder(name)
                .description(description)
                .tags(tags)
                .serviceLevelObjectives(BUCKETS)
                .register(meters);
    }
}
