package dev.loam.operator.run;

import dev.loam.engine.state.Snapshot;
import dev.loam.operator.policy.Digest;
import dev.loam.operator.policy.Footprint;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** What runs must know of earlier runs. It is stored beside the state, so it outlives the operator and the Stack. */
final class Memory {
    static final String DOCUMENT = "memory";

    /** For every {@link Digest} of this state. */
    String key = "";

    String lineage = "";

    /** The versions chosen for providers and modules. */
    Map<String, String> pins = Map.of();

    /** The values of the annotations that must not act again for a Stack that is made again. */
    Map<String, String> handled = new TreeMap<>();

    /** The digest of the inputs and files that were last applied in full. Empty while an apply is unfinished. */
    String applied = "";

    /** Part of each plan id. It rises when a held plan is applied or no longer needed, so that no approval works twice. */
    long epoch;

    String usedApproval = "";

    @Nullable
    Held held;

    Footprint reportedDrift = Footprint.NONE;

    @Nullable
    Repeats notConverging;

    Map<String, ProviderMemory.Entry> providers = new TreeMap<>();

    /** Text from Secrets that is in the state, which keeps no note of that. It stays hidden when the Secret changes. */
    NavigableSet<String> secrets = new TreeSet<>();

    NavigableSet<String> secretKeys = new TreeSet<>();

    /** The names of the outputs that were computed from hidden values, for Stacks that read this state. */
    NavigableSet<String> hiddenOutputs = new TreeSet<>();

    /** The digests of the materials, and of their part that is stored as {@link LastInputs}. Empty if there are none. */
    String lastInputs = "";

    /** The digest of the spare passphrases. Empty if there are none. */
    String sparePassphrases = "";

    /** The instances that an unfinished apply set out to delete, so it is no surprise if they are gone. */
    NavigableSet<String> deleting = new TreeSet<>();

    /** The digests of the warnings that an Event has told of. */
    NavigableSet<String> toldWarnings = new TreeSet<>();

    String outputsSecret = "";

    /** @param time what {@code plantimestamp} gave, and keeps giving while the inputs stay */
    record Held(String id, String inputs, String time, boolean drift) {}

    record Repeats(String inputs, Footprint changes) {}

    static Memory blank() {
        byte[] key = new byte[32];
        new SecureRandom().nextBytes(key);
        Memory memory = new Memory();
        memory.key = HexFormat.of().formatHex(key);
        return memory;
    }

    Digest digest() {
        return new Digest(key);
    }

    /** What was learnt about another state says nothing about this one. */
    void follow(Snapshot snapshot) {
        if (!lineage.isEmpty() && !lineage.equals(snapshot.lineage())) {
            applied = "";
            reportedDrift = Footprint.NONE;
            notConverging = null;
            providers.clear();
            deleting.clear();
        }
        lineage = snapshot.lineage();
    }

    void dropHeld() {
        if (held != null) {
            held = null;
            epoch++;
        }
        reportedDrift = Footprint.NONE;
    }
}
