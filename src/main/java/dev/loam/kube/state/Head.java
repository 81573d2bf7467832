package dev.loam.kube.state;

/**
 * A state's own object: what tofu reads, or the manifest of its chunks.
 *
 * @param object blank if there is none yet
 */
record Head(StateKind kind, KubeObject object) {
    static final String KEY = "tfstate";

    /** Changes whenever results were saved to a recovery object, so that one read tells. */
    static final String RECOVERY = "loam.dev/recovery";

    /** Says what is left to delete of a move from the other kind. */
    static final String MOVED_FROM = "loam.dev/moved-from";

    /** Is set only to give the object a new version. */
    static final String FENCE = "loam.dev/writer";

    static Head blank(Site site, StateKind kind) {
        return new Head(
                kind,
                Metadata.withTofuLabels(site.shelf(kind).blank(site.name()), site.spec())
                        .withAnnotation("encoding", "gzip"));
    }

    boolean exists() {
        return !object.version().isEmpty();
    }

    boolean hasSameData(Head other) {
        return object.encoded(KEY).equals(other.object.encoded(KEY))
                && object.encoded(Notes.KEY).equals(other.object.encoded(Notes.KEY));
    }

    Head with(KubeObject changed) {
        return new Head(kind, changed);
    }
}
