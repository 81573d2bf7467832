package dev.loam.operator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.api.Reasons;
import dev.loam.testing.Stacks;
import dev.loam.testing.TestStack;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** A Stack that names a state which is not its own leaves no mark on it. */
class ForeignStateTest {
    private static final String ONE = "resource \"terraform_data\" \"a\" {}";
    private static final String FOREIGN = "tfstate-default-foreign";

    private final Stacks stacks = Stacks.shared();

    @Test
    void aStateThatIsRefusedIsNeitherClaimedNorEncrypted() {
        TestStack foreign = stacks.inline("foreign", ONE);
        TestStack own = stacks.inline("own", ONE);
        foreign.awaitReady();
        foreign.delete().awaitGone();
        String version = versionOfForeignState();

        stacks.secret("key", Map.of("passphrase", "sixteen characters or more"));
        TestStack guarded = stacks.inline(
                "guarded",
                ONE,
                "state: {suffix: foreign, lineage: 00000000-0000-0000-0000-000000000000, encryption: {secretRef: {name: key}}}");
        guarded.await(Reasons.STATE_LOST);
        own.awaitReady();
        own.patch("state: {suffix: foreign}").await(Reasons.STATE_LOST);
        own.patch("state: {suffix: own}").awaitReady();

        assertThat(versionOfForeignState()).isEqualTo(version);
    }

    @Test
    void aStackThatNeverHadTheStateDoesNotDestroyWhatItsOwnerRetained() {
        TestStack owner = stacks.inline("foreign", ONE);
        owner.awaitReady();
        TestStack second =
                stacks.inline("second", ONE, "{deletionPolicy: Destroy, interval: 1h, state: {suffix: foreign}}");
        second.await(Reasons.INVALID_CONFIGURATION);

        owner.delete().awaitGone();
        second.delete().awaitGone();

        assertThat(stacks.secret(FOREIGN)).isPresent();
        assertThat(second.events()).anyMatch(event -> event.startsWith("Retained"));
    }

    private String versionOfForeignState() {
        return stacks.client()
                .secrets()
                .inNamespace(stacks.namespace())
                .withName(FOREIGN)
                .require()
                .getMetadata()
                .getResourceVersion();
    }
}
