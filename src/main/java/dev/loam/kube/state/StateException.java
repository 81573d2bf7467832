package dev.loam.kube.state;

import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.DiagnosticException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Why a state cannot be used now. The message says what to do. Nothing was overwritten. */
public abstract sealed class StateException extends DiagnosticException {
    private StateException(String summary, String detail) {
        super(List.of(Diagnostic.error(summary, detail)));
    }

    String detail() {
        return diagnostics().getFirst().detail();
    }

    /** Another holds the lock. */
    public static final class Locked extends StateException {

        private final Optional<Duration> freeIn;

        Locked(String detail, Optional<Duration> freeIn) {
            super("The state is locked", detail);

            this.freeIn = freeIn;
        }

        /** When to try again in order to take over from a dead operator. Empty for a lock that never expires. */
        public Optional<Duration> freeIn() {
            return freeIn;
        }
    }

    /** Only a person can help: damage, a wrong passphrase, a newer format, or another's object under the name. */
    public static final class Unreadable extends StateException {
        Unreadable(String detail) {
            super("The state cannot be read", detail);
        }
    }

    /** Only a person can help: what was asked for is invalid, or would lose or reveal something. */
    public static final class Refused extends StateException {
        Refused(String summary, String detail) {
            super(summary, detail);
        }
    }

    /** Another Stack uses this state. */
    public static final class Owned extends StateException {
        Owned(String state, StateOwner owner) {
            super(
                    "The state belongs to another Stack",
                    "The Stack %s uses %s. Give one of the two another spec.state.suffix."
                            .formatted(owner.name(), state));
        }
    }

    /** It is no longer the one that was planned from. Plan again. */
    public static final class Changed extends StateException {
        Changed(String detail) {
            super("The state has changed", detail);
        }
    }

    /** Results of a holder that lost the lock conflict with the state, and a person must merge them. */
    public static final class RecoveryWaits extends StateException {
        RecoveryWaits(String detail) {
            super("Recovered results wait to be merged", detail);
        }
    }

    /** The API server failed or refused. A retry may help. */
    public static final class Unavailable extends StateException {
        private final boolean namespaceClosed;

        Unavailable(String detail) {
            this(detail, false);
        }

        Unavailable(String detail, boolean namespaceClosed) {
            super("The state is unavailable", detail);
            this.namespaceClosed = namespaceClosed;
        }

        /** Whether a create was refused because its namespace is terminating or gone. */
        boolean namespaceClosed() {
            return namespaceClosed;
        }
    }
}
