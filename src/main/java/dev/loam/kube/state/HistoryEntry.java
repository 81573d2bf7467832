package dev.loam.kube.state;

import dev.loam.engine.state.Snapshot;
import java.time.Instant;
import java.util.function.UnaryOperator;

/**
 * A snapshot in a state's history.
 *
 * @param name of its Secret
 * @param lineage empty for one that could not be read when it was saved
 * @param cause what left it, such as {@code apply}
 */
public record HistoryEntry(String name, String lineage, long serial, long resources, Instant savedAt, String cause) {
    private static final String PREFIX = "loam.dev/";
    private static final String DECLINED = "declined copy";

    /** A person turned this copy down, so it never was the state here, and comes back only when it is named. */
    public boolean isDeclined() {
        return cause.equals(DECLINED);
    }

    static HistoryEntry of(KubeObject object) {
        String savedAt = object.annotation(PREFIX + "saved-at");
        return new HistoryEntry(
                object.name(),
                object.annotation(PREFIX + "lineage"),
                number(object, "serial"),
                number(object, "resources"),
                savedAt.isEmpty() ? object.created() : Instant.parse(savedAt),
                object.annotation(PREFIX + "cause"));
    }

    static UnaryOperator<KubeObject> describing(Snapshot snapshot, String cause) {
        return describing(
                snapshot.lineage(), snapshot.serial(), snapshot.state().countManagedObjects(), cause);
    }

    UnaryOperator<KubeObject> describingAsDeclined() {
        return describing(lineage, serial, resources, DECLINED);
    }

    private static UnaryOperator<KubeObject> describing(String lineage, long serial, long resources, String cause) {
        return object -> object.withAnnotation(PREFIX + "lineage", lineage)
                .withAnnotation(PREFIX + "serial", Long.toString(serial))
                .withAnnotation(PREFIX + "resources", Long.toString(resources))
                .withAnnotation(PREFIX + "saved-at", Instant.now().toString())
                .withAnnotation(PREFIX + "cause", cause);
    }

    private static long number(KubeObject object, String name) {
        return Json.object().textNode(object.annotation(PREFIX + name)).asLong();
    }
}
