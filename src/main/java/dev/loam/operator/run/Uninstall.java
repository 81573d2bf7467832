package dev.loam.operator.run;

import dev.loam.api.Stack;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.apiextensions.v1.CustomResourceDefinition;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/** The deletion of the Stack's CRD, which deletes every Stack and must destroy nothing. */
final class Uninstall {
    private static final Duration DISCOVERY_LAG = Duration.ofSeconds(1);

    private Uninstall() {}

    /** Without the right to read the CRD, discovery tells: shortly after, it stops offering to create Stacks. */
    static boolean isUnderWay(KubernetesClient client, Stack stack) {

        try {
            CustomResourceDefinition crd = client.apiextensions()
                    .v1()
                    .customResourceDefinitions()
                    .withName(HasMetadata.getFullResourceName(Stack.class))
                    .get();
            return crd == null || crd.isMarkedForDeletion();
        } catch (KubernetesClientException failure) {
            if (failure.getCode() != 403) {
                throw failure;
            }
            LockSupport.parkNanos(DISCOVERY_LAG.toNanos());
            var offered = client.getApiResources(stack.getApiVersion());
            return offered == null
                    || offered.getResources().stream()
                            .noneMatch(resource -> resource.getName().equals(stack.getPlural())
                                    && resource.getVerbs().contains("create"));
        }
    }
}
