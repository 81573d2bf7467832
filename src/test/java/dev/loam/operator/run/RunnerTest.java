package dev.loam.operator.run;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.api.Stack;
import dev.loam.engine.diagnostic.Cancellation;
import dev.loam.kube.state.StateStores;
import dev.loam.operator.report.Metrics;
import dev.loam.operator.report.Outcome;
import dev.loam.operator.report.StatusWriter;
import dev.loam.testing.Stacks;
import dev.loam.testing.TestStack;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class RunnerTest {
    @Test
    void anErrorEndsTheRunAsAFailureThatIsRetried() {
        Stacks stacks = Stacks.shared();
        TestStack owner = stacks.inline("owner", "resource \"terraform_data\" \"a\" {}", "state: {suffix: common}");
        owner.awaitReady();
        Stack second = owner.get();
        second.getMetadata().setName("second");
        StateStores states = new StateStores(
                stacks.client(),
                new StateStores.Settings("default", "test", StateStores.Settings.LOCK_DURATION),
                (_, _, _) -> {
                    throw new NoClassDefFoundError("injected");
                });
        Services services = new Services(
                stacks.client(), null, null, states, new Metrics(new SimpleMeterRegistry()), null, null, null, 1);
        StatusWriter status = new StatusWriter(stacks.client(), second);
        status.abandon();

        Outcome outcome = new Runner(services, Optional.empty(), () -> false)
                .run(second, "", status, new Recollection(), new Cancellation(), () -> false);

        assertThat(outcome).isInstanceOfSatisfying(Outcome.Failed.class, failed -> {
            assertThat(failed.message()).contains("NoClassDefFoundError");
            assertThat(failed.needsPerson()).isFalse();
        });
    }
}
