package dev.loam.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loam.testing.ControlPlane;
import dev.loam.testing.Stacks;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the API server does with the CRD. */
class SchemaTest {
    private final Stacks stacks = Stacks.on(ControlPlane.shared());

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            source: {}                                                        | give exactly one of inline
            source: {inline: {}, configMapRef: {name: a}}                     | give exactly one of inline
            source: {inline: {}, path: a/../../b}                             | must be a relative path
            source: {git: {url: u, ref: {branch: a, tag: b}}}                 | at most one of branch, tag and commit
            source: {fluxRef: {kind: HelmChart, name: a}}                     | Unsupported value
            source: {configMapRef: {name: other/a}}                           | spec.source.configMapRef.name
            {source: {inline: {}}, interval: 5 minutes}                       | spec.interval
            {source: {inline: {}}, interval: 1d}                              | such as 90s or 1h30m
            source: {git: {url: u, ref: {branch: ''}}}                        | spec.source.git.ref.branch
            {source: {inline: {}}, timeout: 0s}                               | must be at least 1s
            {source: {inline: {}}, applyPolicy: auto}                         | Unsupported value
            {source: {inline: {}}, targets: [a.b], excludes: [a.c]}           | targets or excludes, not both
            {source: {inline: {}}, varsFrom: [{items: []}]}                   | give exactly one of secretRef
            {source: {inline: {}}, env: [{name: A=B}]}                        | spec.env[0].name
            {source: {inline: {}}, serviceAccountTokens: [{audience: a, env: B}]} | needs serviceAccountName
            """)
    void refuses(String spec, String message) {
        assertThatThrownBy(() -> stacks.create("bad", spec))
                .isInstanceOf(KubernetesClientException.class)
                .hasMessageContaining(message);
    }

    @Test
    void fillsInDefaultsAndAStatusThatIsNotHealthy() {
        String created = stacks.cluster()
                .kubectl(
                        "create",
                        "--dry-run=server",
                        "-f",
                        "src/test/resources/smallest-stack.yaml",
                        "-o",
                        "jsonpath={.status.observedGeneration} {.spec.interval} {.spec.applyPolicy} {.spec.deletionPolicy} {.spec.state.kind}")
                .succeeded()
                .out();
        assertThat(created).isEqualTo("-1 5m Safe Retain Secret");
    }

    @Test
    void readsDurations() {
        assertThat(Durations.parse("1h30m")).isEqualTo(Duration.ofMinutes(90));
        assertThat(Durations.parse("1.5s250ms")).isEqualTo(Duration.ofMillis(1750));
    }
}
