package dev.loam.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabric8.crd.generator.annotation.PreserveUnknownFields;
import io.fabric8.generator.annotation.Default;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lists and maps that were left out are empty here, and the schema's defaults are filled in. */
@ValidationRule(
        value = "!has(self.targets) || !has(self.excludes) || self.targets.size() == 0 || self.excludes.size() == 0",
        message = "give targets or excludes, not both")
@ValidationRule(
        value =
                "!has(self.serviceAccountTokens) || self.serviceAccountTokens.size() == 0 || has(self.serviceAccountName)",
        message = "serviceAccountTokens needs serviceAccountName")
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record StackSpec(
        @Required @JsonPropertyDescription("Where the configuration comes from.")
        Source source,

        @Size(max = 64)
        @JsonPropertyDescription("Variable files, from the root module. They lose to varsFrom and vars.")
        List<String> varFiles,

        @Size(max = 64)
        @JsonPropertyDescription(
                "Variables from Secrets, ConfigMaps and other Stacks. A later entry wins, and vars wins over all.")
        List<VariablesFrom> varsFrom,

        @PreserveUnknownFields @JsonPropertyDescription("Variables by name, as any YAML value.") @Nullable
        ObjectNode vars,

        @Size(max = 256)
        @JsonPropertyDescription(
                "Environment variables for providers and provisioners, as in a Pod. TF_VAR_name sets a variable.")
        List<EnvironmentVariable> env,

        @Size(max = 64)
        @JsonPropertyDescription(
                "Environment variables from whole Secrets and ConfigMaps, as in a Pod. They lose to env.")
        List<EnvironmentFrom> envFrom,

        @Size(max = 64) @JsonPropertyDescription("Files from Secrets and ConfigMaps, such as credentials.")
        List<FilesFrom> filesFrom,

        @Size(max = 64) @JsonPropertyDescription("Tokens for private module and provider registries.")
        List<RegistryToken> registryTokens,

        @Pattern(Reference.NAME_FORM)
        @Size(max = 253)
        @JsonPropertyDescription("The identity that providers get in this cluster. By default they have none.")
        @Nullable
        String serviceAccountName,

        @Size(max = 16)
        @JsonPropertyDescription("Tokens of that account for other audiences, as files that are kept fresh.")
        List<ServiceAccountToken> serviceAccountTokens,

        @Default("5m")
        @Pattern(Durations.FORM)
        @Size(max = 32)
        @ValidationRule(value = Durations.RULE, message = Durations.MESSAGE)
        @JsonPropertyDescription("The time between drift checks, such as 90s or 1h.")
        String interval,

        @Default("30s")
        @Pattern(Durations.FORM)
        @Size(max = 32)
        @ValidationRule(value = Durations.RULE, message = Durations.MESSAGE)
        @JsonPropertyDescription("The first delay after a failure. It doubles up to interval.")
        String retryInterval,

        @Default("1h")
        @Pattern(Durations.FORM)
        @Size(max = 32)
        @ValidationRule(value = Durations.RULE, message = Durations.MESSAGE)
        @JsonPropertyDescription("How long a run may take before it is stopped and its results saved. At most 24h.")
        String timeout,

        @JsonPropertyDescription("Start no run, not even a deletion under Destroy.")
        boolean suspend,

        @Default("Safe")
        @JsonPropertyDescription(
                "What is applied without approval. Safe: plans without a risk. Auto: plans without a hard risk. Manual: nothing. PlanOnly: nothing, approved or not.")
        ApplyPolicy applyPolicy,

        @JsonPropertyDescription("The id from status.plan.id of a plan to apply. It works once.") @Nullable
        String approvedPlan,

        @Default("Correct")
        @JsonPropertyDescription("Correct undoes drift under the apply policy. Report holds the plan that would.")
        DriftPolicy driftPolicy,

        @Default("Retain")
        @JsonPropertyDescription(
                "What deleting the Stack does. Retain keeps the infrastructure and the state. Destroy removes both.")
        DeletionPolicy deletionPolicy,

        @JsonPropertyDescription("Plan only these addresses and what they need.")
        List<String> targets,

        @JsonPropertyDescription("Plan all but these addresses and what needs them.")
        List<String> excludes,

        @Size(max = 64)
        @JsonPropertyDescription("Stacks that must be Ready before this one runs. They are destroyed after it.")
        List<Reference> dependsOn,

        @JsonPropertyDescription("Where outputs go besides the status.") @Nullable
        Outputs outputs,

        @Default("{}") @JsonPropertyDescription("Where and how the state is kept.")
        StateSettings state) {
    public StackSpec {
        varFiles = Absent.orEmpty(varFiles);
        varsFrom = Absent.orEmpty(varsFrom);
        env = Absent.orEmpty(env);
        envFrom = Absent.orEmpty(envFrom);
        filesFrom = Absent.orEmpty(filesFrom);
        registryTokens = Absent.orEmpty(registryTokens);
        serviceAccountTokens = Absent.orEmpty(serviceAccountTokens);
        interval = Absent.or(interval, "5m");
        retryInterval = Absent.or(retryInterval, "30s");
        timeout = Absent.or(timeout, "1h");
        applyPolicy = Absent.or(applyPolicy, ApplyPolicy.SAFE);
        driftPolicy = Absent.or(driftPolicy, DriftPolicy.CORRECT);
        deletionPolicy = Absent.or(deletionPolicy, DeletionPolicy.RETAIN);
        targets = Absent.orEmpty(targets);
        excludes = Absent.orEmpty(excludes);
        dependsOn = Absent.orEmpty(dependsOn);
        state = Absent.or(state, StateSettings.DEFAULT);
    }

    /** The names of the Stacks in {@code dependsOn} and in {@code varsFrom}. */
    public List<String> upstream() {
        return Stream.concat(dependsOn.stream(), varsFrom.stream().flatMap(from -> Stream.ofNullable(from.stackRef())))
                .map(Reference::name)
                .distinct()
                .toList();
    }

    public enum ApplyPolicy {
        @JsonProperty("Safe")
        SAFE,
        @JsonProperty("Auto")
        AUTO,
        @JsonProperty("Manual")
        MANUAL,
        @JsonProperty("PlanOnly")
        PLAN_ONLY
    }

    public enum DriftPolicy {
        @JsonProperty("Correct")
        CORRECT,
        @JsonProperty("Report")
        REPORT
    }

    public enum DeletionPolicy {
        @JsonProperty("Retain")
        RETAIN,
        @JsonProperty("Destroy")
        DESTROY
    }

    public record RegistryToken(
            @Required @JsonPropertyDescription("The registry's host, with its port if it has one.")
            String host,

            @Required @JsonPropertyDescription("The key of a Secret that holds the token.")
            KeyReference secretKeyRef) {}

    public record ServiceAccountToken(
            @Required @Size(min = 1) @JsonPropertyDescription("Who the token is for, such as sts.amazonaws.com.")
            String audience,

            @Required
            @Pattern(EnvironmentVariable.NAME_FORM)
            @JsonPropertyDescription("The environment variable that gets the file's path.")
            String env) {}

    public record Outputs(
            @Required
            @Pattern(Reference.NAME_FORM)
            @Size(max = 253)
            @JsonPropertyDescription(
                    "A Secret that gets every output, sensitive ones too. Loam makes it, and refuses one that is not this Stack's.")
            String secretName) {}
}
