package dev.loam.operator.schedule;

import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.client.informers.cache.ItemStore;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An informer's cache that keeps one short text for each object, and tells when that text changes. */
final class VersionStore implements ItemStore<GenericKubernetesResource> {
    private final String kind;
    private final Function<GenericKubernetesResource, String> versionOf;
    private final Consumer<Watched> changed;
    private final Map<String, String> versions = new ConcurrentHashMap<>();

    VersionStore(String kind, Function<GenericKubernetesResource, String> versionOf, Consumer<Watched> changed) {
        this.kind = kind;
        this.versionOf = versionOf;
        this.changed = changed;
    }

    /** Empty if there is no such object. */
    String version(Watched object) {
        return versions.getOrDefault(object.namespace() + "/" + object.name(), "");
    }

    @Override
    public String getKey(GenericKubernetesResource object) {
        return object.getMetadata().getNamespace() + "/" + object.getMetadata().getName();
    }

    @Override
    public @Nullable GenericKubernetesResource put(String key, GenericKubernetesResource object) {
        String version = versionOf.apply(object);
        String former = versions.put(key, version);
        if (!version.equals(former)) {
            changed.accept(watched(key));
        }
        return former == null ? null : stub(key);
    }

    @Override
    public @Nullable GenericKubernetesResource remove(String key) {
        if (versions.remove(key) == null) {
            return null;
        }
        changed.accept(watched(key));
        return stub(key);
    }

    @Override
    public @Nullable GenericKubernetesResource get(String key) {
        return versions.containsKey(key) ? stub(key) : null;
    }

    @Override
    public Stream<String> keySet() {
        return versions.keySet().stream();
    }

    @Override
    public Stream<GenericKubernetesResource> values() {
        return keySet().map(this::stub);
    }

    @Override
    public int size() {
        return versions.size();
    }

    @Override
    public boolean isFullState() {
        return false;
    }

    private Watched watched(String key) {
        int slash = key.indexOf('/');
        return new Watched(kind, key.substring(0, slash), key.substring(slash + 1));
    }

    private GenericKubernetesResource stub(String key) {
        Watched object = watched(key);
        GenericKubernetesResource stub = new GenericKubernetesResource();
        stub.setMetadata(new ObjectMeta());
        stub.getMetadata().setNamespace(object.namespace());
        stub.getMetadata().setName(object.name());
        return stub;
    }
}
