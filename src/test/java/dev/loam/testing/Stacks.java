package dev.loam.testing;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** A namespace of a test's own, in which it makes Stacks and their inputs. */
public record Stacks(ControlPlane cluster, String namespace) {
    private static OperatorProcess sharedOperator;

    /** A new namespace on the shared control plane, which the shared operator serves. */
    public static Stacks shared() {
        operator();
        return on(ControlPlane.shared());
    }

    /** A new namespace. The test brings its own operator. */
    public static Stacks on(ControlPlane cluster) {
        return new Stacks(cluster, cluster.newNamespace());
    }

    /** The one that serves the shared control plane. Do not stop it. */
    public static synchronized OperatorProcess operator() {
        if (sharedOperator == null) {
            sharedOperator = OperatorProcess.start(ControlPlane.shared());
        }
        return sharedOperator;
    }

    public KubernetesClient client() {
        return cluster.client();
    }

    public TestStack inline(String name, String mainTf) {
        return inline(name, mainTf, "{}");
    }

    /** @param spec the rest of the spec, in YAML */
    public TestStack inline(String name, String mainTf, String spec) {
        ObjectNode tree = yaml(spec);
        tree.withObject("/source/inline").put("main.tf", mainTf);
        return create(name, tree.toString());
    }

    /** @param spec the whole spec, in YAML */
    public TestStack create(String name, String spec) {
        GenericKubernetesResource stack = new GenericKubernetesResource();
        stack.setApiVersion("loam.dev/v1alpha1");
        stack.setKind("Stack");
        stack.setMetadata(
                new ObjectMetaBuilder().withNamespace(namespace).withName(name).build());
        stack.setAdditionalProperty("spec", yaml(spec));
        client().resource(stack).create();
        return stack(name);
    }

    public TestStack stack(String name) {
        return new TestStack(this, name);
    }

    /** Makes or updates it. */
    public void secret(String name, Map<String, String> data) {
        Map<String, String> encoded = new HashMap<>();
        data.forEach((key, text) ->
                encoded.put(key, Base64.getEncoder().encodeToString(text.getBytes(StandardCharsets.UTF_8))));
        client().resource(new SecretBuilder()
                        .withNewMetadata()
                        .withNamespace(namespace)
                        .withName(name)
                        .endMetadata()
                        .withData(encoded)
                        .build())
                .forceConflicts()
                .serverSideApply();
    }

    /** Empty if there is no such Secret. */
    public Optional<Map<String, String>> secret(String name) {
        return Optional.ofNullable(
                        client().secrets().inNamespace(namespace).withName(name).get())
                .map(secret -> secret.getData().entrySet().stream()
                        .collect(Collectors.toMap(
                                Map.Entry::getKey,
                                entry -> new String(
                                        Base64.getDecoder().decode(entry.getValue()), StandardCharsets.UTF_8))));
    }

    public void deleteSecret(String name) {
        client().secrets().inNamespace(namespace).withName(name).delete();
    }

    /** Makes or updates it. */
    public void configMap(String name, Map<String, String> data) {
        client().resource(new ConfigMapBuilder()
                        .withNewMetadata()
                        .withNamespace(namespace)
                        .withName(name)
                        .endMetadata()
                        .withData(data)
                        .build())
                .forceConflicts()
                .serverSideApply();
    }

    /** A ServiceAccount that may manage the ConfigMaps of this namespace. */
    public void serviceAccount(String name) {
        cluster.apply(namespace, """
                {apiVersion: v1, kind: ServiceAccount, metadata: {name: NAME}}
                ---
                apiVersion: rbac.authorization.k8s.io/v1
                kind: Role
                metadata: {name: NAME}
                rules: [{apiGroups: [""], resources: [configmaps], verbs: ["*"]}]
                ---
                apiVersion: rbac.authorization.k8s.io/v1
                kind: RoleBinding
                metadata: {name: NAME}
                roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: NAME}
                subjects: [{kind: ServiceAccount, name: NAME}]
                """.replace("NAME", name)).succeeded();
    }

    ObjectNode yaml(String text) {
        return client().getKubernetesSerialization()
                .convertValue(
                        new org.snakeyaml.engine.v2.api.Load(org.snakeyaml.engine.v2.api.LoadSettings.builder()
                                        .build())
                                .loadFromString(text),
                        ObjectNode.class);
    }
}
