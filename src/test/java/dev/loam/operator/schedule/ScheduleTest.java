package dev.loam.operator.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.api.Reasons;
import dev.loam.api.Stack;
import dev.loam.operator.report.Outcome;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ScheduleTest {
    private static final Instant NOW = Instant.parse("2030-01-01T12:00:00Z");

    @Test
    void failuresBackOffUpToTheIntervalAndNewInputsStartAgain() {
        Stack stack = checkedAt("2030-01-01T11:59:00Z");
        Schedule schedule = new Schedule(stack, NOW);
        Outcome failed = new Outcome.Failed(Reasons.PLAN_FAILED, "", Optional.empty());
        for (long seconds : List.of(30, 60, 120, 240, 300, 300)) {
            schedule.ran(stack.getSpec(), "same", failed, NOW);
            assertThat(schedule.remaining(NOW).toMillis()).isBetween(seconds * 900, seconds * 1000 + 1);
        }
        schedule.ran(stack.getSpec(), "other", failed, NOW);
        assertThat(schedule.remaining(NOW).toSeconds()).isLessThanOrEqualTo(30);
    }

    @Test
    void aRestartRunsWhatChangedAndKeepsTheRestToItsTime() {
        Schedule schedule = new Schedule(checkedAt("2030-01-01T11:59:00Z"), NOW);
        assertThat(schedule.due("other", NOW)).contains(Priority.CHANGE);
        assertThat(schedule.due("same", NOW.plusSeconds(200))).isEmpty();
        assertThat(schedule.due("same", NOW.plusSeconds(240))).contains(Priority.ROUTINE);
    }

    @Test
    void overdueChecksAreSpreadOverTheirInterval() {
        Stack overdue = checkedAt("2030-01-01T09:00:00Z");
        Map<Long, Long> perMinute = Stream.generate(() ->
                        new Schedule(overdue, NOW).remaining(NOW).minusMillis(1).toMinutes())
                .limit(1000)
                .collect(Collectors.groupingBy(minute -> minute, Collectors.counting()));
        assertThat(perMinute)
                .hasSize(5)
                .allSatisfy((_, checks) -> assertThat(checks).isBetween(100L, 300L));
    }

    private static Stack checkedAt(String time) {
        return new KubernetesSerialization().unmarshal("""
                {"apiVersion": "loam.dev/v1alpha1", "kind": "Stack", "metadata": {"name": "a"}, "spec": {"source": {}},
                 "status": {"observedInputs": "same", "lastCheckTime": "%s"}}""".formatted(time), Stack.class);
    }
}
