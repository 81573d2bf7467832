package dev.loam.kube.state;

import java.util.Locale;

/** What an object beside a state is for. */
enum Part {
    CHUNK,
    DOCUMENT,
    HISTORY,
    RECOVERY,
    COPY,
    SPARE;

    static final String LABEL = "loam.dev/part";

    String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    boolean is(KubeObject object) {
        return object.label(LABEL).equals(label());
    }

    /** Whether it must outlive the deletion of its namespace. */
    boolean needsProtection() {
        return this == DOCUMENT || this == RECOVERY || this == SPARE;
    }
}
