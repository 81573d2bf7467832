package dev.loam.kube.state;

import dev.loam.api.ObjectNames;
import dev.loam.engine.builtin.RemoteStates;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.DiagnosticException;
import dev.loam.engine.value.Text;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.RequestConfigBuilder;
import io.fabric8.kubernetes.client.http.HttpClient;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Opens the states of one cluster. One serves the whole process: it caches decoded states and derived keys. */
public final class StateStores {
    /** On each state that a Stack owns, its Lease and its side documents, so that they outlive their namespace's deletion. */
    public static final String FINALIZER = "loam.dev/state";

    /** On a state's object and its Lease: the name of the Stack that owns it. */
    public static final String OWNER_ANNOTATION = "loam.dev/stack";

    private static final int SHORTEST_PASSPHRASE = 16;

    /**
     * @param operatorNamespace takes what must outlive a namespace: new chunks, and the copy of a state that no Stack protects
     * @param identity who others are told holds a lock, such as the Pod's name
     * @param lockDuration how long others must see a lock unrenewed before they take it, in whole seconds
     */
    public record Settings(String operatorNamespace, String identity, Duration lockDuration) {
        /** A new leader first looks at a lock up to 20 s after the old one died, and must have it within 30 s. */
        public static final Duration LOCK_DURATION = Duration.ofSeconds(8);
    }

    /** Asked only when a state names a Stack of another name as its owner. */
    public interface Owners {
        /** Whether that Stack still exists, and its {@link StateSpec#objectName} is still this one. */
        boolean stillUses(String namespace, StateOwner owner, String objectName);
    }

    private final HttpClient http;
    private final String server;
    private final Settings settings;
    private final Owners owners;
    private final ContentsCache cache = new ContentsCache();
    private final DerivedKeys keys = new DerivedKeys();
    private final LockExpiry expiry = new LockExpiry();

    public StateStores(KubernetesClient client, Settings settings, Owners owners) {
        // The client's usual retries take minutes, and would outlast a lock unnoticed.
        this.http = client.newClient(
                        new RequestConfigBuilder(client.getConfiguration().getRequestConfig())
                                .withRequestRetryBackoffLimit(3)
                                .build())
                .getHttpClient();
        this.server = client.getMasterUrl().toString();
        this.settings = settings;
        this.owners = owners;
    }

    /** Makes no call. Throws {@link StateException.Refused} for a name or a passphrase that cannot be used. */
    public StateStore open(StateSpec spec) {
        checkName("namespace", spec.namespace());
        checkName("workspace", spec.workspace());
        checkName("suffix", spec.suffix());
        if (spec.passphrases()
                .current()
                .filter(passphrase -> passphrase.getBytes(StandardCharsets.UTF_8).length < SHORTEST_PASSPHRASE)
                .isPresent()) {
            throw new StateException.Refused(
                    "The passphrase is too short",
                    "The key \"passphrase\" must hold at least %d bytes.".formatted(SHORTEST_PASSPHRASE));
        }
        return new StateStore(
                new StateReader(
                        new Site(spec, settings, http, server, new Sealer(spec.passphrases(), keys), expiry), cache),
                owners);
    }

    /**
     * Reads the states of this namespace and refuses any other.
     *
     * @param passphrases the reading Stack's own; they are tried on an encrypted state
     */
    public RemoteStates remoteStates(String namespace, Passphrases passphrases) {
        return (wanted, workspace, suffix) -> {
            if (!wanted.orElse(namespace).equals(namespace)) {
                throw Diagnostic.error(
                                "Remote state in another namespace",
                                "A Stack may read only the states of its own namespace, %s, not those of %s."
                                        .formatted(namespace, wanted.orElseThrow()))
                        .exception();
            }
            try {
                return Optional.of(open(new StateSpec(
                                        namespace,
                                        workspace,
                                        suffix,
                                        StateKind.SECRET,
                                        0,
                                        passphrases,
                                        Optional.empty()))
                                .peek())
                        .filter(StoredState::exists)
                        .map(StoredState::snapshot);
            } catch (StateException failure) {
                // It is a fault of the plan, not of the reading Stack's own state.
                throw new DiagnosticException(failure.diagnostics());
            }
        };
    }

    /** The states that have tofu's labels, whether or not a Stack uses them, in one namespace or in all. */
    public List<StateSpec> list(Optional<String> namespace) {
        return Stream.of(StateKind.values())
                .flatMap(kind -> new Shelf(http, server, Shelf.Kind.of(kind), namespace.orElse(""))
                        .listMetadata(Metadata.STATE_LABEL, "true").stream()
                                .flatMap(object -> Stream.of(new StateSpec(
                                                object.metadata()
                                                        .path("namespace")
                                                        .asText(),
                                                object.label(Metadata.WORKSPACE_LABEL),
                                                object.label(Metadata.SUFFIX_LABEL),
                                                kind,
                                                0,
                                                Passphrases.NONE,
                                                Optional.empty()))
                                        .filter(spec -> spec.objectName().equals(object.name()))))
                .toList();
    }

    private static void checkName(String kind, String name) {
        if (!ObjectNames.isValid(name)) {
            throw new StateException.Refused(
                    "Invalid state " + kind,
                    "The %s %s cannot be part of an object's name. Use at most 253 lower-case letters, digits, dashes and dots, with a letter or digit at each end."
                            .formatted(kind, Text.quote(name)));
        }
    }
}
