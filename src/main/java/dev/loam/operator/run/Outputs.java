package dev.loam.operator.run;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.loam.api.ObjectNames;
import dev.loam.api.Reasons;
import dev.loam.api.Stack;
import dev.loam.api.StackSpec;
import dev.loam.engine.state.StoredOutput;
import dev.loam.engine.value.StringValue;
import dev.loam.engine.value.Value;
import dev.loam.engine.value.ValueJson;
import dev.loam.kube.ApiFailures;
import dev.loam.kube.Documents;
import dev.loam.operator.report.RunFailure;
import io.fabric8.kubernetes.api.model.OwnerReferenceBuilder;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.Resource;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Publishes the root outputs: the plain ones in the status, and all of them in the Stack's own Secret. */
record Outputs(RunContext context, StateSession session) {
    private static final int MOST_BYTES_IN_STATUS = 64 * 1024;

    /** Before any change is made, so that a name that is taken stops the run early. */
    void checkSecretName() {
        String name = secretName();
        if (!name.isEmpty() && !name.equals(session.memory().outputsSecret)) {
            if (name.startsWith("tfstate-")) {
                throw new RunFailure(
                        Reasons.INVALID_CONFIGURATION,
                        "spec.outputs.secretName starts with tfstate-, as the names of states do. Choose another.");
            }
            Optional.ofNullable(secret(name).get()).ifPresent(this::requireOwn);
        }
    }

    /** @param evaluated with their marks; an output that this run did not evaluate is shown only if it was before */
    void publish(Map<String, Value> evaluated) {
        Map<String, StoredOutput> stored =
                new TreeMap<>(session.stored().snapshot().state().outputs());
        ObjectNode before = context.report.before().outputs();
        ObjectNode shown = JsonNodeFactory.instance.objectNode();
        int room = MOST_BYTES_IN_STATUS;
        for (Map.Entry<String, StoredOutput> entry : stored.entrySet()) {
            Value value = evaluated.get(entry.getKey());
            boolean plain = value == null ? before != null && before.has(entry.getKey()) : !value.isHidden();
            byte[] json = json(entry.getValue().value());
            if (plain
                    && !entry.getValue().sensitive()
                    && json.length <= room
                    && !context.redactor.isHidden(entry.getValue().value())) {
                shown.set(entry.getKey(), Documents.read(json, JsonNode.class));
                room -= json.length;
            }
        }
        context.report.outputs(shown);
        try {
            writeSecret(stored);
        } catch (KubernetesClientException failure) {
            throw new RunFailure(
                    Reasons.APPLY_FAILED,
                    "The outputs could not be written to the Secret " + secretName() + ": "
                            + ApiFailures.reason(failure));
        }
    }

    private void writeSecret(Map<String, StoredOutput> outputs) {
        String name = secretName();
        Memory memory = session.memory();
        if (!memory.outputsSecret.isEmpty() && !memory.outputsSecret.equals(name)) {
            Optional.ofNullable(secret(memory.outputsSecret).get())
                    .filter(this::isOwn)
                    .ifPresent(
                            former -> context.services.client().resource(former).delete());
        }
        memory.outputsSecret = name;
        if (name.isEmpty()) {
            return;
        }
        Map<String, String> data = new TreeMap<>();
        outputs.forEach((key, output) -> data.put(
                key,
                Base64.getEncoder()
                        .encodeToString(
                                output.value() instanceof StringValue(String text)
                                        ? text.getBytes(StandardCharsets.UTF_8)
                                        : json(output.value()))));
        String content = memory.digest().add(name).add(data.entrySet()).finish();
        if (!context.recollection.publishedOutputs.equals(
                content + context.services.objectVersions().apply(context.stack.namespace(), name))) {
            context.recollection.publishedOutputs =
                    content + store(name, data).getMetadata().getResourceVersion();
        }
    }

    private Secret store(String name, Map<String, String> data) {
        Secret found = secret(name).get();
        Stack stack = context.stack;
        SecretBuilder wanted = found == null
                ? new SecretBuilder()
                        .withNewMetadata()
                        .withNamespace(stack.namespace())
                        .withName(name)
                        .addToLabels("app.kubernetes.io/managed-by", "loam")
                        .endMetadata()
                : requireOwn(found).edit();
        Secret secret = wanted.withData(data)
                .editMetadata()
                .withOwnerReferences(new OwnerReferenceBuilder()
                        .withApiVersion(stack.getApiVersion())
                        .withKind(stack.getKind())
                        .withName(stack.name())
                        .withUid(stack.getMetadata().getUid())
                        .withController(true)
                        .build())
                .endMetadata()
                .build();
        var resource = context.services.client().resource(secret);
        return found == null ? resource.create() : secret.equals(found) ? found : resource.update();
    }

    private Secret requireOwn(Secret secret) {
        if (!isOwn(secret)) {
            throw new RunFailure(
                    Reasons.INVALID_CONFIGURATION,
                    "The Secret " + secret.getMetadata().getName()
                            + ", named in spec.outputs.secretName, exists and is not this Stack's. Choose another name, or delete it.");
        }
        return secret;
    }

    /** By name, so that a Stack that is made again, or restored from a backup, takes over its predecessor's. */
    private boolean isOwn(Secret secret) {
        return secret.getMetadata().getOwnerReferences().stream()
                .anyMatch(owner -> owner.getApiVersion().startsWith(Stack.GROUP + "/")
                        && owner.getKind().equals(context.stack.getKind())
                        && owner.getName().equals(context.stack.name()));
    }

    private Resource<Secret> secret(String name) {
        return context.services
                .client()
                .secrets()
                .inNamespace(context.stack.namespace())
                .withName(ObjectNames.checked(name));
    }

    private String secretName() {
        StackSpec.Outputs outputs = context.stack.getSpec().outputs();
        return outputs == null ? "" : outputs.secretName();
    }

    private static byte[] json(Value value) {
        return ValueJson.encode(value, value.type()).getBytes(StandardCharsets.UTF_8);
    }
}
