package dev.loam.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.testing.Command;
import dev.loam.testing.Tools;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArgoHealthTest {
    /** As Argo CD runs it: with {@code obj} and {@code ipairs}, and without the standard libraries. */
    private static String health(String spec, String status) {
        String script = """
                local obj = { metadata = { generation = 2 }, spec = { %s }, status = %s }
                local health = assert(loadfile("deploy/argocd/health.lua", "t", { obj = obj, ipairs = ipairs }))()
                io.write(health.status, ": ", health.message)
                """.formatted(spec, status);
        return Command.run(Tools.PROJECT, Map.of(), Tools.program("lua"), "-e", script)
                .succeeded()
                .out();
    }

    private static String status(int generation, String ready, String reason, String raised) {
        return "{ observedGeneration = %d, conditions = { { type = 'Ready', status = '%s', reason = '%s', message = 'Ready' }, { type = '%s', status = 'True', message = '%s' } } }"
                .formatted(generation, ready, reason, raised, raised);
    }

    @ParameterizedTest
    @CsvSource({
        "True, Applied, None, Healthy: Ready",
        "True, UpToDate, Drifted, Healthy: Drifted",
        "Unknown, Progressing, Reconciling, Progressing: Ready",
        "False, DependencyNotReady, Reconciling, Progressing: Ready",
        "False, ApplyFailed, Reconciling, Degraded: Ready",
        "False, ApprovalRequired, Stalled, Degraded: Ready",
        "False, InvalidConfiguration, Stalled, Degraded: Ready"
    })
    void followsTheConditions(String ready, String reason, String raised, String expected) {
        assertThat(health("", status(2, ready, reason, raised))).isEqualTo(expected);
    }

    @Test
    void anEarlierGenerationCountsForNothing() {
        assertThat(health("", status(1, "True", "Applied", "None"))).startsWith("Progressing");
        assertThat(health("", "{ observedGeneration = -1 }")).startsWith("Progressing");
        assertThat(health("", "nil")).startsWith("Progressing");
    }

    @Test
    void aSuspendedStackIsSuspended() {
        assertThat(health("suspend = true", status(2, "True", "Applied", "None")))
                .startsWith("Suspended");
    }
}
