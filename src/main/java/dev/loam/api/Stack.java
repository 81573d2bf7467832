package dev.loam.api;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Required;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Categories;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.ShortNames;
import io.fabric8.kubernetes.model.annotation.Version;
import java.util.Objects;
import java.util.Optional;

@Group(Stack.GROUP)
@Version("v1alpha1")
@ShortNames("lst")
@Categories("loam")
@JsonClassDescription("An OpenTofu or Terraform configuration that Loam plans, applies and keeps true.")
@AdditionalPrinterColumn(name = "Ready", jsonPath = ".status.conditions[?(@.type==\"Ready\")].status")
@AdditionalPrinterColumn(name = "Reason", jsonPath = ".status.conditions[?(@.type==\"Ready\")].reason")
@AdditionalPrinterColumn(
        name = "Resources",
        jsonPath = ".status.state.resources",
        type = AdditionalPrinterColumn.Type.INTEGER)
@AdditionalPrinterColumn(name = "Plan", jsonPath = ".status.plan.id")
@AdditionalPrinterColumn(name = "Checked", jsonPath = ".status.lastCheckTime", type = AdditionalPrinterColumn.Type.DATE)
@AdditionalPrinterColumn(
        name = "Age",
        jsonPath = ".metadata.creationTimestamp",
        type = AdditionalPrinterColumn.Type.DATE)
@AdditionalPrinterColumn(name = "Revision", jsonPath = ".status.lastAppliedRevision", priority = 1)
@AdditionalPrinterColumn(name = "Message", jsonPath = ".status.conditions[?(@.type==\"Ready\")].message", priority = 1)
public final class Stack extends CustomResource<StackSpec, StackStatus> implements Namespaced {
    public static final String GROUP = "loam.dev";
    public static final String FINALIZER = "loam.dev/stack";

    @Override
    @Required
    @JsonPropertyDescription("What the Stack should be. The smallest one is a source alone.")
    public StackSpec getSpec() {
        return super.getSpec();
    }

    @Override
    @Default("{\"observedGeneration\": -1}")
    @JsonPropertyDescription("What the operator last found. Only the operator writes it.")
    public StackStatus getStatus() {
        return super.getStatus();
    }

    /** The status, or an empty one for a Stack that the API server has not seen. */
    public StackStatus status() {
        return Objects.requireNonNullElse(getStatus(), StackStatus.NONE);
    }

    public String namespace() {
        return getMetadata().getNamespace();
    }

    public String name() {
        return getMetadata().getName();
    }

    public long generation() {
        return Objects.requireNonNullElse(getMetadata().getGeneration(), 0L);
    }

    /** Empty if the annotation is missing or blank. */
    public Optional<String> annotation(String key) {
        return Optional.ofNullable(getMetadata().getAnnotations())
                .map(all -> all.get(key))
                .filter(value -> !value.isBlank());
    }

    public String stateSuffix() {
        return Objects.requireNonNullElse(getSpec().state().suffix(), name());
    }
}
