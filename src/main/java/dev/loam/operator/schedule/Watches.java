package dev.loam.operator.schedule;

import com.fasterxml.jackson.databind.JsonNode;
import dev.loam.api.Condition;
import dev.loam.api.Source;
import dev.loam.api.Stack;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.Informable;
import io.fabric8.kubernetes.client.dsl.base.ResourceDefinitionContext;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Knows the version of each object that a Stack can refer to, the Stacks of other shards among them, and nothing of its content. */
public final class Watches implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Watches.class);
    private static final long PAGE = 500;
    private static final String BEING_DELETED = " deleting";
    private static final String NOT_READY = "waiting ";

    private final KubernetesClient client;
    private final Set<String> namespaces;
    private final Map<String, Map<String, VersionStore>> storesByKind = new ConcurrentHashMap<>();
    private final List<SharedIndexInformer<?>> informers = new CopyOnWriteArrayList<>();
    private final Set<String> uidsAtStart = ConcurrentHashMap.newKeySet();
    private volatile boolean listed;
    private volatile Consumer<Watched> listener = _ -> {};

    /** @param namespaces empty for all */
    public Watches(KubernetesClient client, Set<String> namespaces) {
        this.client = client;
        this.namespaces = namespaces;
    }

    /** Returns when all that exists has been listed. After a failure it may be called again. */
    public void start() {
        KubernetesClient metadata = MetadataClient.from(client);
        watch(metadata, ResourceDefinitionContext.fromResourceType(Secret.class), Watches::objectVersion);
        watch(metadata, ResourceDefinitionContext.fromResourceType(ConfigMap.class), Watches::objectVersion);
        watch(client, ResourceDefinitionContext.fromResourceType(Stack.class), this::stackVersion);
        listed = true;
    }

    public boolean hadStackAtStart(String uid) {
        return uidsAtStart.contains(uid);
    }

    public void onChange(Consumer<Watched> changed) {
        listener = changed;
    }

    /** Flux may be installed later, or never, so its kinds are watched from the first Stack that names one. */
    public void includeSourceOf(Stack stack) {
        Source.FluxReference flux = stack.getSpec().source().fluxRef();
        if (flux == null) {
            return;
        }
        synchronized (this) {
            try {
                watch(client, flux.kind().definition(), Watches::artifactVersion);
            } catch (KubernetesClientException unavailable) {
                LOG.debug("{} cannot be watched yet: {}", flux.kind().kind(), unavailable.getMessage());
            }
        }
    }

    /** Empty if there is no such object. For a Secret or a ConfigMap, its resource version. */
    public String version(Watched object) {
        VersionStore store =
                storesByKind.getOrDefault(object.kind(), Map.of()).get(namespaces.isEmpty() ? "" : object.namespace());
        return store == null ? "" : store.version(object);
    }

    boolean isBeingDeleted(Watched object) {
        return version(object).endsWith(BEING_DELETED);
    }

    /** A Stack that is at work has nothing new for those downstream yet. */
    public boolean isBusy(Watched object) {
        return object.kind().equals(Watched.STACK) && version(object).startsWith(NOT_READY);
    }

    /** A broken connection is retried for ever; only a watch that has given up counts. */
    public boolean areAlive() {
        return informers.stream().allMatch(SharedIndexInformer::isRunning);
    }

    @Override
    public void close() {
        informers.forEach(SharedIndexInformer::close);
    }

    private void watch(
            KubernetesClient through,
            ResourceDefinitionContext type,
            Function<GenericKubernetesResource, String> versionOf) {
        if (storesByKind.containsKey(type.getKind())) {
            return;
        }
        Map<String, VersionStore> stores = new HashMap<>();
        List<SharedIndexInformer<?>> started = new ArrayList<>();
        try {
            for (String namespace : namespaces.isEmpty() ? Set.of("") : namespaces) {
                var objects = through.genericKubernetesResources(type);
                Informable<GenericKubernetesResource> scope =
                        namespace.isEmpty() ? objects.inAnyNamespace() : objects.inNamespace(namespace);
                VersionStore store = new VersionStore(type.getKind(), versionOf, changed -> listener.accept(changed));
                var informer = scope.withLimit(PAGE)
                        .runnableInformer(0)
                        .removeNamespaceIndex()
                        .itemStore(store);
                started.add(informer);
                informer.run();
                stores.put(namespace, store);
            }
        } catch (KubernetesClientException failure) {
            started.forEach(SharedIndexInformer::close);
            throw failure;
        }
        informers.addAll(started);
        storesByKind.put(type.getKind(), stores);
    }

    private static String objectVersion(GenericKubernetesResource object) {
        return object.getMetadata().getResourceVersion() + (object.isMarkedForDeletion() ? BEING_DELETED : "");
    }

    private static String artifactVersion(GenericKubernetesResource source) {
        return Stream.of("revision", "digest", "url")
                .map(field -> Objects.toString(source.<Object>get("status", "artifact", field)))
                .collect(Collectors.joining(" "));
    }

    /** Outputs are in the state, so they change only with its serial. What the Stack depends on matters to deletions. */
    private String stackVersion(GenericKubernetesResource object) {
        if (!listed) {
            uidsAtStart.add(object.getMetadata().getUid());
        }
        JsonNode stack =
                client.getKubernetesSerialization().convertValue(object.getAdditionalProperties(), JsonNode.class);
        JsonNode status = stack.path("status");
        boolean ready = status.path("observedGeneration").asLong()
                        == object.getMetadata().getGeneration()
                && status.path("conditions")
                        .valueStream()
                        .anyMatch(condition -> condition.path("type").asText().equals(Condition.READY)
                                && condition.path("status").asText().equals(Condition.TRUE));
        return ready
                ? status.at("/state/lineage").asText() + " "
                        + status.at("/state/serial").asLong()
                : NOT_READY + object.getMetadata().getGeneration();
    }
}
