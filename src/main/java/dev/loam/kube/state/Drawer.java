package dev.loam.kube.state;

import java.util.List;
import java.util.Optional;

/** The objects on a shelf that belong beside one state. None has tofu's labels, by which Terraform would take it for the state. */
record Drawer(Shelf shelf, String id) {
    static final String LABEL = "loam.dev/state";

    String name(Part part, String key) {
        return "loam-" + id + "-" + part.label() + "-" + key;
    }

    KubeObject blank(Part part, String key) {
        return file(shelf.blank(name(part, key)), part).withLabel("app.kubernetes.io/managed-by", "loam");
    }

    KubeObject file(KubeObject object, Part part) {
        return object.withLabel(LABEL, id).withLabel(Part.LABEL, part.label());
    }

    /** Refuses an object of that name that is not this state's. */
    Optional<KubeObject> get(String name) {
        Optional<KubeObject> object = shelf.get(name);
        if (object.isPresent() && !object.get().label(LABEL).equals(id)) {
            throw new StateException.Unreadable(
                    "Loam needs the name of %s, which lacks the label %s=%s and so is not its own. Rename it, or put the label back."
                            .formatted(shelf.describe(name), LABEL, id));
        }
        return object;
    }

    /** Metadata only. */
    List<KubeObject> list() {
        return shelf.listMetadata(LABEL, id);
    }
}
