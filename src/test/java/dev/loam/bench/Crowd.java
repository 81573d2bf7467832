package dev.loam.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.api.Condition;
import dev.loam.api.Reasons;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Many AWS Stacks due at once under the Deployment's memory limit, and one with more provider instances than fit in it. */
record Crowd(Cluster cluster) {
    static final Map<String, String> LIMIT = Map.of("LOAM_JAVA_OPTS", "-XX:MaxRAM=2g");

    private static final int STACKS = 12;
    private static final List<String> REGIONS = List.of(
            "eu-west-1",
            "eu-west-2",
            "eu-west-3",
            "eu-north-1",
            "eu-central-1",
            "us-east-1",
            "us-east-2",
            "us-west-1",
            "us-west-2",
            "ca-central-1");

    void print() {
        Table.begin("Under a limit of 2,048 MiB", "Work", "Wall (s)", "Peak memory (MiB)");
        try (Servers moto = new Servers.Aws()) {
            Map<String, Object> planOnly = Map.of("applyPolicy", "PlanOnly");
            List<BenchStack> stacks = new ArrayList<>();
            row(STACKS + " new aws-regions Stacks, planned", () -> {
                IntStream.range(0, STACKS)
                        .forEach(_ -> stacks.add(cluster.create(Workload.awsRegions(), moto, planOnly)));
                stacks.forEach(stack -> stack.awaitEnd(Reasons.PLAN_ONLY));
            });
            row("All checked at once", () -> checkAtOnce(stacks));
            Map<String, String> networks = IntStream.range(0, REGIONS.size())
                    .boxed()
                    .collect(Collectors.toMap(REGIONS::get, "10.%d.0.0/16"::formatted));
            row("The same, beside a new Stack with %d provider instances".formatted(REGIONS.size()), () -> {
                BenchStack large = cluster.create(Workload.awsRegions().with("regions", networks), moto, Map.of());
                checkAtOnce(stacks);
                large.awaitEnd(Reasons.APPLIED);
            });
        }
    }

    private static void checkAtOnce(List<BenchStack> stacks) {
        List<CompletableFuture<Condition>> answers = stacks.stream()
                .map(stack -> CompletableFuture.supplyAsync(stack::check, Thread::startVirtualThread))
                .toList();
        assertThat(answers).allMatch(answer -> answer.join().reason().equals(Reasons.PLAN_ONLY));
    }

    private void row(String name, Runnable work) {
        try (Peak peak = new Peak(Peak.OFTEN.multipliedBy(5), cluster.process()::family)) {
            double wall = Cost.seconds(work);
            Table.row(name, wall, peak.mebibytes());
        }
    }
}
