package dev.loam.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.loam.api.Annotations;
import dev.loam.api.Condition;
import dev.loam.api.Reasons;
import dev.loam.api.Stack;
import dev.loam.api.StackStatus;
import dev.loam.kube.HeldPlan;
import dev.loam.kube.StackStates;
import dev.loam.kube.state.StoredState;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.client.KubernetesClientTimeoutException;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;

/** One Stack in a cluster. Each wait is for the current generation, and fails with the status that it saw last. */
public record TestStack(Stacks stacks, String name) {
    private static final Duration PATIENCE = Duration.ofSeconds(Long.getLong("loam.patience", 180));

    /** Null once it is gone. */
    public Stack get() {
        return resource().get();
    }

    public StackStatus status() {
        return get().status();
    }

    /** @param spec a merge patch of the spec, in YAML */
    public TestStack patch(String spec) {
        return merge(JsonNodeFactory.instance.objectNode().set("spec", stacks.yaml(spec)));
    }

    /** Gives an inline source another {@code main.tf}. */
    public TestStack edit(String mainTf) {
        ObjectNode patch = JsonNodeFactory.instance.objectNode();
        patch.withObject("/spec/source/inline").put("main.tf", mainTf);
        return merge(patch);
    }

    public TestStack annotate(String key, String value) {
        return metadata("annotations", key, value);
    }

    public TestStack label(String key, String value) {
        return metadata("labels", key, value);
    }

    /** Asks for a run, and waits for its end. */
    public StackStatus check() {
        String token = UUID.randomUUID().toString();
        return annotate(Annotations.REQUESTED_AT, token)
                .await("a run", status -> token.equals(status.lastHandledReconcileAt()));
    }

    /** Approves the held plan with the annotation, and returns its id. */
    public String approve() {
        String id = await("a held plan", status -> status.plan() != null).plan().id();
        annotate(Annotations.APPROVE, id)
                .await(
                        "the approval to be used",
                        status -> id.equals(status.handled().get(Annotations.APPROVE)));
        return id;
    }

    /** Fails at once if the Stack stalls on its configuration. */
    public StackStatus awaitReady() {
        StackStatus status = await(
                "Ready",
                now -> (now.holds(Condition.READY) && now.progress() == null)
                        || reason(now).equals(Reasons.INVALID_CONFIGURATION));
        assertThat(status.holds(Condition.READY)).as("%s", status.conditions()).isTrue();
        return status;
    }

    /** Waits for this reason of the Ready condition. */
    public StackStatus await(String reason) {
        return await(reason, status -> reason(status).equals(reason));
    }

    public StackStatus await(String what, Predicate<StackStatus> wanted) {
        return until(
                        what,
                        stack -> stack != null
                                && stack.status().observedGeneration() == stack.generation()
                                && wanted.test(stack.status()))
                .status();
    }

    public TestStack delete() {
        resource().delete();
        return this;
    }

    public void awaitGone() {
        until("its deletion", Objects::isNull);
    }

    /** Each as {@code reason: message}, oldest first. */
    public List<String> events() {
        return stacks
                .client()
                .v1()
                .events()
                .inNamespace(stacks.namespace())
                .withField("involvedObject.name", name)
                .list()
                .getItems()
                .stream()
                .sorted(Comparator.comparing(
                        (Event event) -> event.getMetadata().getName()))
                .map(event -> event.getReason() + ": " + event.getMessage())
                .toList();
    }

    public StoredState state() {
        return StackStates.forReading(stacks.client(), get()).peek();
    }

    public HeldPlan heldPlan() {
        return HeldPlan.read(stacks.client(), get()).orElseThrow();
    }

    public static String reason(StackStatus status) {
        return status.condition(Condition.READY).map(Condition::reason).orElse("");
    }

    public static String message(StackStatus status) {
        return status.condition(Condition.READY).map(Condition::message).orElse("");
    }

    public static List<String> risks(StackStatus status) {
        return status.plan().risks().stream()
                .map(StackStatus.Risk::type)
                .distinct()
                .toList();
    }

    public Resource<Stack> resource() {
        return stacks.client()
                .resources(Stack.class)
                .inNamespace(stacks.namespace())
                .withName(name);
    }

    private Stack until(String what, Predicate<Stack> wanted) {
        try {
            return resource().waitUntilCondition(wanted, PATIENCE.toSeconds(), TimeUnit.SECONDS);
        } catch (KubernetesClientTimeoutException late) {
            Stack last = get();
            throw new AssertionError(
                    "Waited in vain for " + what + " of " + name + ": " + (last == null ? "it is gone" : last.status()),
                    late);
        }
    }

    private TestStack metadata(String field, String key, String value) {
        ObjectNode patch = JsonNodeFactory.instance.objectNode();
        patch.withObject("/metadata/" + field).put(key, value);
        return merge(patch);
    }

    private TestStack merge(ObjectNode patch) {
        resource().patch(PatchContext.of(PatchType.JSON_MERGE), patch.toString());
        return this;
    }
}
