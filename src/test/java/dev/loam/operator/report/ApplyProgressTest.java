package dev.loam.operator.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.api.StackSpec;
import dev.loam.kube.Documents;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ApplyProgressTest {
    @Test
    void aLargeStackIsWrittenLessOften() {
        assertThat(pauseWithSource(100)).hasSeconds(1);
        assertThat(pauseWithSource(640_000)).hasSeconds(10);
    }

    private static Duration pauseWithSource(int length) {
        Object spec = Map.of("source", Map.of("inline", Map.of("main.tf", "#".repeat(length))));
        return ApplyProgress.pause(Documents.read(Documents.write(spec), StackSpec.class));
    }
}
