package dev.loam.kube.state;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** The labels, annotations and finalizers of a state's object and of its Lease. */
final class Metadata {
    static final String STATE_LABEL = "tfstate";
    static final String WORKSPACE_LABEL = "tfstateWorkspace";
    static final String SUFFIX_LABEL = "tfstateSecretSuffix";

    private static final String OWNER_UID = "loam.dev/stack-uid";

    /** By these, a GitOps controller would prune the state. kubectl's annotation holds an old copy of it in the clear. */
    private static final Pattern INHERITED = Pattern.compile(
            "app\\.kubernetes\\.io/instance|([^/]*\\.)?(argoproj\\.io|fluxcd\\.io|helm\\.sh|applyset\\.kubernetes\\.io)/.*|kubectl\\.kubernetes\\.io/last-applied-configuration");

    private Metadata() {}

    static KubeObject withTofuLabels(KubeObject object, StateSpec spec) {
        return object.withLabel(STATE_LABEL, "true")
                .withLabel(WORKSPACE_LABEL, Names.fitLabel(spec.workspace()))
                .withLabel(SUFFIX_LABEL, Names.fitLabel(spec.suffix()))
                .withLabel("app.kubernetes.io/managed-by", "terraform");
    }

    /** Different workspaces and suffixes can add up to one name. */
    static boolean isLabelledAsAnother(KubeObject object, StateSpec spec) {
        String workspace = object.label(WORKSPACE_LABEL);
        String suffix = object.label(SUFFIX_LABEL);
        return !(workspace.isEmpty() || workspace.equals(Names.fitLabel(spec.workspace())))
                || !(suffix.isEmpty() || suffix.equals(Names.fitLabel(spec.suffix())));
    }

    static Optional<StateOwner> owner(KubeObject object) {
        String name = object.annotation(StateStores.OWNER_ANNOTATION);
        return name.isEmpty() ? Optional.empty() : Optional.of(new StateOwner(name, object.annotation(OWNER_UID)));
    }

    /** Owned, protected, and free of all that would let something else delete it. A person's command changes nothing. */
    static KubeObject claimed(KubeObject object, StateSpec spec) {
        return spec.owner()
                .map(owner -> withTofuLabels(object, spec)
                        .withAnnotation(StateStores.OWNER_ANNOTATION, owner.name())
                        .withAnnotation(OWNER_UID, owner.uid())
                        .withProtection(true)
                        .edit(json -> disinherit(json.withObjectProperty("metadata"))))
                .orElse(object);
    }

    static KubeObject released(KubeObject object) {
        return object.withAnnotation(StateStores.OWNER_ANNOTATION, "")
                .withAnnotation(OWNER_UID, "")
                .withProtection(false);
    }

    private static void disinherit(ObjectNode metadata) {
        metadata.remove("ownerReferences");
        for (String map : List.of("labels", "annotations")) {
            metadata.withObjectProperty(map)
                    .properties()
                    .removeIf(entry -> INHERITED.matcher(entry.getKey()).matches());
        }
    }
}
