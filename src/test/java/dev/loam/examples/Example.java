package dev.loam.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.api.Reasons;
import dev.loam.api.StackStatus;
import dev.loam.testing.Cleanup;
import dev.loam.testing.Stacks;
import dev.loam.testing.TestStack;
import dev.loam.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;

/** A folder of {@code examples/}, applied as its README says, with the test's own servers in place of the example's. */
final class Example {
    private Example() {}

    /** @param spec a merge patch of the Stack's spec, in YAML on one line */
    static TestStack apply(Stacks stacks, String name, String spec) throws IOException {
        Path overlay = Cleanup.folder("overlay").toRealPath();
        Files.writeString(overlay.resolve("kustomization.yaml"), """
                resources: ["%s"]
                patches:
                  - patch: |
                      apiVersion: loam.dev/v1alpha1
                      kind: Stack
                      metadata: {name: %s}
                      spec: %s
                """.formatted(
                        overlay.relativize(Tools.PROJECT.resolve("examples").resolve(name)), name, spec));
        stacks.cluster()
                .kubectl("apply", "-n", stacks.namespace(), "-k", overlay.toString())
                .succeeded();
        return stacks.stack(name);
    }

    /** Checks that the Stack waits for approval, because of these risks alone. */
    static StackStatus held(StackStatus status, String... risks) {
        assertThat(TestStack.reason(status)).as(TestStack.message(status)).isEqualTo(Reasons.APPROVAL_REQUIRED);
        assertThat(TestStack.risks(status)).as(TestStack.message(status)).containsExactly(risks);
        return status;
    }

    static StackStatus ready(StackStatus status) {
        assertThat(status.holds(dev.loam.api.Condition.READY))
                .as(TestStack.message(status))
                .isTrue();
        return status;
    }

    /** The status once the run for the Stack's current spec has ended, well or not. */
    static StackStatus outcome(TestStack stack) {
        return stack.await(
                "the end of a run",
                status -> status.progress() == null
                        && !List.of("", Reasons.PROGRESSING).contains(TestStack.reason(status)));
    }

    /** Approves the held plan, and waits until all is applied. */
    static StackStatus approve(TestStack stack) {
        stack.approve();
        return ready(outcome(stack));
    }

    /** A patch that adds the import blocks which the held plan offers. */
    static String adoption(StackStatus held) {
        String blocks = held.plan().risks().stream()
                .map(risk -> risk.message().substring(risk.message().indexOf("import {")) + "\n")
                .collect(Collectors.joining());
        return "source: {overlay: {imports.tf: %s}}"
                .formatted(com.fasterxml.jackson.databind.node.TextNode.valueOf(blocks));
    }

    /** Keeps the shared operator from retrying against servers that are gone. */
    static void abandon(TestStack stack) {
        if (stack != null && stack.get() != null) {
            stack.patch("deletionPolicy: Retain").delete();
        }
    }
}
