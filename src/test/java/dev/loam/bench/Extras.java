package dev.loam.bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.loam.api.Reasons;
import dev.loam.testing.Cleanup;
import dev.loam.testing.GitServer;
import dev.loam.testing.WebServer;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Other sources, other kinds of state, and the commands that work on a Stack in a cluster. */
record Extras(Cluster cluster, int runs) {
    private static final Servers NONE = new Servers.None();

    /** Its random bytes do not compress, so the state needs several Secrets. */
    private static final Workload BULKY = new Workload("chunked", Map.of("main.tf", """
            resource "random_bytes" "item" {
              count  = 100
              length = 10000
            }
            """), Map.of(), Servers.None::new);

    void print() throws IOException {
        cluster.client()
                .resource(new SecretBuilder()
                        .withNewMetadata()
                        .withNamespace(Cluster.NAMESPACE)
                        .withName("key")
                        .endMetadata()
                        .addToStringData("passphrase", "a passphrase for the benchmark")
                        .build())
                .create();
        List<Workload> sizes = List.of(Workload.logical("small"), Workload.logical("modules"));
        Table.begin("Sources and states, wall (s)", "Stack", "First apply", "Clean check");
        try (GitServer git = new GitServer(Cleanup.folder("git"), WebServer.http())) {
            for (Workload workload : sizes) {
                git.commit(workload.name(), workload.files());
                life("inline", workload, Map.of());
                life(
                        "from Git",
                        workload,
                        Map.of(
                                "source",
                                Map.of(
                                        "git",
                                        Map.of("url", git.url(workload.name()), "ref", Map.of("branch", "main")))));
                life(
                        "encrypted",
                        workload,
                        Map.of("state", Map.of("encryption", Map.of("secretRef", Map.of("name", "key")))));
            }
        }
        life("3 MB of state", BULKY, Map.of());

        Map<String, List<Object>> rows = new LinkedHashMap<>();
        for (Workload workload : sizes) {
            commands(workload)
                    .forEach((command, seconds) -> rows.computeIfAbsent(command, _ -> new ArrayList<>(List.of(command)))
                            .add(seconds));
        }
        Table.begin("Commands, wall (s)", "Command", "small", "modules");
        rows.values().forEach(row -> Table.row(row.toArray()));
    }

    /** The first of the runs warms the operator up. */
    private void life(String variant, Workload workload, Map<String, Object> spec) {
        List<BenchStack> stacks = new ArrayList<>();
        double apply =
                median(() -> stacks.add(cluster.create(workload, NONE, spec).awaitEnd(Reasons.APPLIED)));
        Table.row(workload.name() + ", " + variant, apply, median(stacks.getLast()::cleanCheck));
        stacks.forEach(BenchStack::delete);
    }

    private Map<String, Double> commands(Workload workload) throws IOException {
        Map<String, Double> seconds = new LinkedHashMap<>();
        BenchStack stack =
                cluster.create(workload, NONE, Map.of("applyPolicy", "Manual")).awaitEnd(Reasons.APPROVAL_REQUIRED);
        cluster.awaitQuiet();
        for (String command : List.of("diff", "graph")) {
            seconds.put(command, median(() -> cluster.loam(command, stack.name())));
        }
        stack.edit(Map.of("applyPolicy", "Safe")).awaitEnd(Reasons.APPLIED).edit(Map.of("suspend", true));
        cluster.awaitQuiet();
        for (String command : List.of("list", "pull", "history")) {
            seconds.put("state " + command, median(() -> cluster.loam("state", command, stack.name())));
        }
        ObjectNode state = stack.state();
        long serial = state.get("serial").asLong();
        Path file = Cleanup.folder("bench").resolve("state.json");
        List<Double> pushes = new ArrayList<>();
        for (int run = 0; run < runs; run++) {
            state.withObjectProperty("outputs")
                    .putObject("push")
                    .put("type", "number")
                    .put("value", run);
            Cluster.JSON.writeValue(file.toFile(), state);
            pushes.add(Cost.seconds(() -> cluster.loam("state", "push", "--force", stack.name(), file.toString())));
        }
        seconds.put("state push", Cost.median(pushes, Double::doubleValue));
        seconds.put("state rollback", median(() -> cluster.loam("state", "rollback", stack.name())));
        assertThat(stack.state().get("serial").asLong())
                .as("the serial, which each push and each rollback raises")
                .isEqualTo(serial + 2L * runs);
        return seconds;
    }

    private double median(Runnable work) {
        return Cost.median(Collections.nCopies(runs, work), Cost::seconds);
    }
}
