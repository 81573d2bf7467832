package dev.loam.bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.loam.api.Annotations;
import dev.loam.api.Condition;
import dev.loam.api.Reasons;
import dev.loam.api.Stack;
import dev.loam.api.StackStatus;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/** A Stack, driven as a user would. */
record BenchStack(Cluster cluster, String name) {
    private static final String STATE_KEY = "tfstate";

    /** Waits for the end of the run of its current generation, which must be for this reason. */
    BenchStack awaitEnd(String reason) {
        StackStatus status = cluster.await(
                        name,
                        stack -> stack != null
                                && stack.status().observedGeneration() == stack.generation()
                                && stack.status()
                                        .condition(Condition.READY)
                                        .filter(ready -> !ready.reason().equals(Reasons.PROGRESSING))
                                        .isPresent())
                .status();
        assertThat(ready(status).reason()).as("%s: %s", name, ready(status)).isEqualTo(reason);
        return this;
    }

    /** Asks for a check, and returns the Ready condition that answers it. */
    Condition check() {
        String token = UUID.randomUUID().toString();
        patch(Map.of("metadata", Map.of("annotations", Map.of(Annotations.REQUESTED_AT, token))));
        return ready(cluster.await(name, stack -> token.equals(stack.status().lastHandledReconcileAt()))
                .status());
    }

    void cleanCheck() {
        long serial = status().state().serial();
        Condition ready = check();
        assertThat(ready.holds()).as("%s: %s", name, ready).isTrue();
        assertThat(status().state().serial())
                .as("the serial after a clean check")
                .isEqualTo(serial);
    }

    /** Returns when the operator has taken up the new generation. */
    BenchStack edit(Map<String, Object> spec) {
        long generation = patch(Map.of("spec", spec)).generation();
        cluster.await(name, stack -> stack.status().observedGeneration() >= generation);
        return this;
    }

    void delete() {
        resource().delete();
        cluster.await(name, Objects::isNull);
    }

    StackStatus status() {
        return cluster.await(name, Objects::nonNull).status();
    }

    /** Of a state that is neither encrypted nor in chunks. */
    ObjectNode state() {
        try (var json = new GZIPInputStream(new ByteArrayInputStream(
                Base64.getDecoder().decode(secret().getData().get(STATE_KEY))))) {
            return (ObjectNode) Cluster.JSON.readTree(json);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    void replaceState(ObjectNode state) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (var json = new GZIPOutputStream(bytes)) {
            Cluster.JSON.writeValue(json, state);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        Secret secret = secret();
        secret.getData().put(STATE_KEY, Base64.getEncoder().encodeToString(bytes.toByteArray()));
        cluster.client().resource(secret).update();
    }

    void copyStateTo(String suffix) {
        cluster.client()
                .resource(new SecretBuilder()
                        .withNewMetadata()
                        .withNamespace(Cluster.NAMESPACE)
                        .withName("tfstate-default-" + suffix)
                        .endMetadata()
                        .addToData(STATE_KEY, secret().getData().get(STATE_KEY))
                        .build())
                .create();
    }

    private Secret secret() {
        return cluster.client()
                .secrets()
                .inNamespace(Cluster.NAMESPACE)
                .withName(status().state().name())
                .require();
    }

    private Stack patch(Map<String, Object> patch) {
        return cluster.client()
                .resource(cluster.await(name, Objects::nonNull))
                .patch(
                        PatchContext.of(PatchType.JSON_MERGE),
                        Cluster.JSON.valueToTree(patch).toString());
    }

    private Resource<Stack> resource() {
        return cluster.client()
                .resources(Stack.class)
                .inNamespace(Cluster.NAMESPACE)
                .withName(name);
    }

    private static Condition ready(StackStatus status) {
        return status.condition(Condition.READY).orElseThrow();
    }
}
