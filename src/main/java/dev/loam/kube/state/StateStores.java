package dev.loam.kube.state;

import dev.loam.engine.builtin.RemoteStates;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Duration;

/** Opens the states of one cluster. One serves the whole process: it caches decoded states and derived keys. */
public final class StateStores {
    /** On each state that a Stack owns, its Lease and its side documents, so that they outlive their namespace's deletion. */
    public static final String FINALIZER = "loam.dev/state";

    /** On a state's object and its Lease: the name of the Stack that owns it. */
    public static final String OWNER_ANNOTATION = "loam.dev/stack";

    /**
     * @param operatorNamespace takes what a terminating namespace cannot: new chunks, and the copy of its state
     * @param identity who others are told holds a lock, such as the Pod's name
     * @param lockDuration how long a lock outlives a dead holder
     */
    public record Settings(String operatorNamespace, String identity, Duration lockDuration) {
        public static final Duration LOCK_DURATION = Duration.ofSeconds(20);
    }

    /** Asked only when a state names a Stack of another name as its owner. */
    public interface Owners {
        /** Whether that Stack still exists, and its {@link StateSpec#objectName} is still this one. */
        boolean stillUses(String namespace, StateOwner owner, String objectName);
    }

    public StateStores(KubernetesClient client, Settings settings, Owners owners) {}

    /** Makes no call. Throws {@link StateException.Refused} for a name or a passphrase that cannot be used. */
    public StateStore open(StateSpec spec) {
        throw new UnsupportedOperationException();
    }

    /**
     * Reads the states of this namespace and refuses any other.
     *
     * @param passphrases the reading Stack's own; they are tried on an encrypted state
     */
    public RemoteStates remoteStates(String namespace, Passphrases passphrases) {
        throw new UnsupportedOperationException();
    }
}
