package dev.loam.kube.state;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.Instant;
import java.util.Base64;
import java.util.function.Consumer;

/** A Secret, ConfigMap or Lease, or just its metadata. Immutable; what it does not know of stays as it was read. */
record KubeObject(ObjectNode json, String dataField) {
    String name() {
        return metadata().path("name").asText();
    }

    String uid() {
        return metadata().path("uid").asText();
    }

    /** Empty for one that was not stored yet. */
    String version() {
        return metadata().path("resourceVersion").asText();
    }

    JsonNode metadata() {
        return json.path("metadata");
    }

    Instant created() {
        return Instant.parse(metadata().path("creationTimestamp").asText());
    }

    boolean isBeingDeleted() {
        return metadata().hasNonNull("deletionTimestamp");
    }

    /** Empty if it has none. */
    String label(String key) {
        return metadata().path("labels").path(key).asText();
    }

    /** Empty if it has none. */
    String annotation(String key) {
        return metadata().path("annotations").path(key).asText();
    }

    boolean isProtected() {
        return metadata().path("finalizers").valueStream().anyMatch(KubeObject::isOurs);
    }

    /** Still in base64; empty if it has none. */
    String encoded(String key) {
        return json.path(dataField).path(key).asText();
    }

    byte[] data(String key) {
        return Base64.getDecoder().decode(encoded(key));
    }

    /** No bytes remove the key. */
    KubeObject withData(String key, byte[] content) {
        return edit(copy ->
                set(copy.withObjectProperty(dataField), key, Base64.getEncoder().encodeToString(content)));
    }

    KubeObject withLabel(String key, String value) {
        return withEntry("labels", key, value);
    }

    /** An empty value removes it. */
    KubeObject withAnnotation(String key, String value) {
        return withEntry("annotations", key, value);
    }

    /** An object that is being deleted can only lose its protection. */
    KubeObject withProtection(boolean wanted) {
        if (wanted == isProtected() || (wanted && isBeingDeleted())) {
            return this;
        }
        return edit(copy -> {
            ArrayNode finalizers = copy.withObjectProperty("metadata").withArrayProperty("finalizers");
            if (wanted) {
                finalizers.add(StateStores.FINALIZER);
            } else {
                finalizers.removeIf(KubeObject::isOurs);
            }
        });
    }

    KubeObject edit(Consumer<ObjectNode> change) {
        ObjectNode copy = json.deepCopy();
        change.accept(copy);
        return new KubeObject(copy, dataField);
    }

    @Override
    public String toString() {
        return name();
    }

    private KubeObject withEntry(String map, String key, String value) {
        return metadata().path(map).path(key).asText().equals(value)
                ? this
                : edit(copy -> set(copy.withObjectProperty("metadata").withObjectProperty(map), key, value));
    }

    private static void set(ObjectNode map, String key, String value) {
        if (value.isEmpty()) {
            map.remove(key);
        } else {
            map.put(key, value);
        }
    }

    private static boolean isOurs(JsonNode finalizer) {
        return finalizer.asText().equals(StateStores.FINALIZER);
    }
}
