package dev.loam.bench;

import dev.loam.api.Condition;
import dev.loam.api.Reasons;
import dev.loam.testing.FluxSources;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.IntConsumer;

/** From a change of something that a Stack reads to the end of the run that applies it, which bounds the run's start. */
record Reactions(Cluster cluster) {
    private static final String NAME = "input";
    private static final int CHANGES = 10;
    private static final String READER =
            "variable \"word\" {}\nresource \"terraform_data\" \"a\" { input = var.word }\n";

    void print() {
        Table.begin("From a changed input to its applied run, wall (s)", "Input", "Median", "Slowest");
        row(
                "Secret",
                Map.of("varsFrom", List.of(Map.of("secretRef", Map.of("name", NAME)))),
                round -> cluster.client()
                        .resource(new SecretBuilder()
                                .withNewMetadata()
                                .withNamespace(Cluster.NAMESPACE)
                                .withName(NAME)
                                .endMetadata()
                                .addToStringData("word", "word " + round)
                                .build())
                        .serverSideApply());
        row(
                "ConfigMap",
                Map.of("varsFrom", List.of(Map.of("configMapRef", Map.of("name", NAME)))),
                round -> cluster.client()
                        .resource(new ConfigMapBuilder()
                                .withNewMetadata()
                                .withNamespace(Cluster.NAMESPACE)
                                .withName(NAME)
                                .endMetadata()
                                .addToData("word", "word " + round)
                                .build())
                        .serverSideApply());
        try (FluxSources flux = new FluxSources(cluster.plane())) {
            row(
                    "Flux artifact",
                    Map.of("source", Map.of("fluxRef", Map.of("kind", "GitRepository", "name", NAME))),
                    round -> flux.publish(
                            Cluster.NAMESPACE,
                            NAME,
                            "r" + round,
                            Map.of("main.tf", READER, "terraform.tfvars", "word = " + round)));
        }
    }

    private void row(String input, Map<String, Object> spec, IntConsumer publish) {
        publish.accept(0);
        BenchStack stack = cluster.create(
                        new Workload("reader", Map.of("main.tf", READER), Map.of(), Servers.None::new),
                        new Servers.None(),
                        spec)
                .awaitEnd(Reasons.APPLIED);
        List<Double> seconds = new ArrayList<>();
        for (int round = 1; round <= CHANGES; round++) {
            cluster.awaitQuiet();
            long serial = stack.status().state().serial();
            int word = round;
            seconds.add(Cost.seconds(() -> {
                publish.accept(word);
                cluster.await(
                        stack.name(),
                        now -> now.status().state().serial() > serial
                                && now.status().holds(Condition.READY));
            }));
        }
        Table.row(input, Cost.median(seconds, Double::doubleValue), Collections.max(seconds));
        stack.delete();
    }
}
