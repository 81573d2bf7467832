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
        return object -> object.withAnnotation(PREFIX + "lineage", snapshot.lineage())
                .withAnnotation(PREFIX + "serial", Long.toString(snapshot.serial()))
                .withAnnotation(
                        PREFIX + "resources", Integer.toString(snapshot.state().countManagedObjects()))
                .withAnnotation(PREFIX + "saved-at", Instant.now().toString())
                .withAnnotation(PREFIX + "cause", cause);
    }

    private static long number(KubeObject object, String name) {
        return Json.object().textNode(object.annotation(PREFIX + name)).asLong();
    }
}
