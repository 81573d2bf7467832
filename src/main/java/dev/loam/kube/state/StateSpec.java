package dev.loam.kube.state;

import dev.loam.api.ObjectNames;
import java.util.Optional;

/**
 * Which state, and how it is to be kept.
 *
 * @param suffix of any length: one that is too long for a label is shortened with a digest
 * @param history how many snapshots to keep
 * @param owner empty for a person's command, which neither checks nor changes the owner
 */
public record StateSpec(
        String namespace,
        String workspace,
        String suffix,
        StateKind kind,
        int history,
        Passphrases passphrases,
        Optional<StateOwner> owner) {
    /** The name of the Secret or ConfigMap. Two specs in a namespace mean one state if they agree on it. */
    public String objectName() {
        return objectName(workspace, suffix);
    }

    /** Otherwise it cannot be opened, and nothing was ever stored for it. */
    public boolean hasValidName() {
        return ObjectNames.isValid(workspace) && ObjectNames.isValid(suffix);
    }

    public static String objectName(String workspace, String suffix) {
        return "tfstate-" + Names.fitLabel(workspace) + "-" + Names.fitLabel(suffix);
    }
}
