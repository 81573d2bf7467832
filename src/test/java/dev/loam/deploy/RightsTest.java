package dev.loam.deploy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.loam.api.Annotations;
import dev.loam.api.Reasons;
import dev.loam.api.Source;
import dev.loam.testing.Archives;
import dev.loam.testing.ControlPlane;
import dev.loam.testing.FluxSources;
import dev.loam.testing.OperatorProcess;
import dev.loam.testing.Stacks;
import dev.loam.testing.TestStack;
import io.fabric8.kubernetes.api.model.rbac.PolicyRule;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Takes the operator through all that needs a right, and holds the API server's audit log against the roles in {@code deploy/}. */
class RightsTest {
    private static final String OBJECT = "resource \"terraform_data\" \"a\" { input = %d }";
    private static final String OWN = "own namespace";
    private static final String ANY = "any namespace";

    /** A release that fails after the copy is made is repeated, and makes the copy again. */
    private static final String OBSTACLE = """
            apiVersion: admissionregistration.k8s.io/v1
            kind: ValidatingAdmissionPolicy
            metadata: {name: obstacle}
            spec:
              matchConstraints:
                resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [UPDATE], resources: [secrets]}]
              validations:
                - expression: "object.metadata.name != 'tfstate-default-rescued' || has(object.metadata.finalizers)"
            ---
            apiVersion: admissionregistration.k8s.io/v1
            kind: ValidatingAdmissionPolicyBinding
            metadata: {name: obstacle}
            spec: {policyName: obstacle, validationActions: [Deny]}
            """;

    @TempDir
    Path folder;

    private record Right(String place, String group, String resource, String verb) {}

    @Test
    void theOperatorUsesEachRightThatItHasAndLacksNone() throws IOException {
        Path policy = Files.writeString(folder.resolve("policy.yaml"), """
                apiVersion: audit.k8s.io/v1
                kind: Policy
                omitStages: [RequestReceived]
                rules: [{level: Metadata, users: ["system:serviceaccount:loam-system:loam"]}]
                """);
        try (ControlPlane cluster = ControlPlane.start(
                                "--audit-policy-file=" + policy, "--audit-log-path=" + folder.resolve("audit.log"))
                        .withControllers();
                FluxSources flux = new FluxSources(cluster);
                var _ = OperatorProcess.start(cluster, "--leader-election=true")) {
            cluster.apply("default", OBSTACLE).succeeded();
            Stacks stacks = Stacks.on(cluster);
            Stacks doomed = Stacks.on(cluster);
            TestStack rescued = doomed.inline("rescued", OBJECT.formatted(1), "retryInterval: 1s");
            useEachKindOfObject(stacks, flux);
            rescued.awaitReady();
            rescueAndDecline(rescued);

            assertThat(used()).containsExactlyInAnyOrderElementsOf(granted(cluster));
        }
    }

    private static void useEachKindOfObject(Stacks stacks, FluxSources flux) {
        byte[] archive = Archives.tarGz(Map.of("main.tf", "locals {}"));
        List<TestStack> fromFlux = new ArrayList<>();
        for (Source.FluxKind kind : Source.FluxKind.values()) {
            flux.publish(
                    stacks.namespace(),
                    kind.kind(),
                    "a",
                    "1",
                    archive,
                    "sha256:" + Archives.digest("SHA-256", archive));
            fromFlux.add(stacks.create(
                    kind.definition().getPlural(), "source: {fluxRef: {kind: %s, name: a}}".formatted(kind.kind())));
        }
        stacks.serviceAccount("deployer");
        TestStack stack = stacks.inline(
                "all",
                OBJECT.formatted(1),
                "{serviceAccountName: deployer, deletionPolicy: Destroy, state: {kind: ConfigMap}}");
        stack.awaitReady();
        stack.edit(OBJECT.formatted(2)).awaitReady();
        stack.delete().awaitGone();
        fromFlux.forEach(TestStack::awaitReady);
    }

    private void rescueAndDecline(TestStack stack) {
        ControlPlane cluster = stack.stacks().cluster();
        String namespace = stack.stacks().namespace();
        cluster.kubectl("delete", "namespace", namespace, "--wait=false").succeeded();
        await().atMost(Duration.ofMinutes(2))
                .pollInterval(Duration.ofMillis(500))
                .until(() -> used().contains(new Right(OWN, "", "secrets", "update")));
        cluster.kubectl("delete", "validatingadmissionpolicybinding", "obstacle")
                .succeeded();
        cluster.kubectl("wait", "--for=delete", "--timeout=2m", "namespace/" + namespace)
                .succeeded();
        cluster.kubectl("create", "namespace", namespace).succeeded();
        stack.stacks().inline(stack.name(), OBJECT.formatted(1)).await(Reasons.STATE_LOST);
        stack.annotate(Annotations.ACCEPT_STATE, "yes").awaitReady();
    }

    /** Whether the request was allowed or not. */
    private Set<Right> used() throws IOException {
        ObjectMapper json = new ObjectMapper();
        String log = Files.readString(folder.resolve("audit.log"));
        Set<Right> used = new HashSet<>();
        for (String line : log.substring(0, log.lastIndexOf('\n') + 1).lines().toList()) {
            JsonNode request = json.readTree(line);
            JsonNode object = request.path("objectRef");
            if (!object.isMissingNode()) {
                used.add(new Right(
                        object.path("namespace").asText().equals(OperatorProcess.NAMESPACE) ? OWN : ANY,
                        object.path("apiGroup").asText(),
                        object.path("resource").asText()
                                + (object.has("subresource")
                                        ? "/" + object.path("subresource").asText()
                                        : ""),
                        request.path("verb").asText()));
            }
        }
        return used;
    }

    private static List<Right> granted(ControlPlane cluster) {
        var rbac = cluster.client().rbac();
        return Stream.concat(
                        rights(
                                OWN,
                                rbac.roles()
                                        .inNamespace(OperatorProcess.NAMESPACE)
                                        .withName("loam")
                                        .require()
                                        .getRules()),
                        rights(
                                ANY,
                                rbac.clusterRoles()
                                        .withName("loam-system:loam")
                                        .require()
                                        .getRules()))
                .toList();
    }

    private static Stream<Right> rights(String place, List<PolicyRule> rules) {
        return rules.stream()
                .flatMap(rule -> rule.getApiGroups().stream()
                        .flatMap(group -> rule.getResources().stream()
                                .flatMap(resource -> rule.getVerbs().stream()
                                        .map(verb -> new Right(place, group, resource, verb)))));
    }
}
