package dev.loam.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.api.Reasons;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The main tables: the operator's clean check beside {@code tofu plan}, and its first apply beside {@code tofu apply}. */
record Checks(Cluster cluster, int runs, Duration warmUp) {
    /** A sample of short checks spans several, since the kernel counts CPU time in steps of 10 ms. */
    private static final double SHORTEST_SAMPLE = 0.8;

    private static final double LONGEST_REPEATED_APPLY = 4;
    private static final int APPLIES = 3;

    private record Side(Cost check, double mebibytes, List<Cost> applies) {}

    private record Result(String name, Side tofu, Side loam, double apiCalls) {}

    void print(List<Workload> workloads) {
        Table.begin(
                "A clean check, tofu / Loam",
                "Workload",
                "Wall (s)",
                "CPU (s)",
                "Peak memory (MiB)",
                "Loam's providers: CPU (s)",
                "Its servers: CPU (s)",
                "API calls");
        List<Result> results = new ArrayList<>();
        for (Workload workload : workloads) {
            try (Servers forTofu = workload.servers().get();
                    Servers forLoam = workload.servers().get()) {
                Result result = compare(workload, forTofu, forLoam);
                Cost tofu = result.tofu().check();
                Cost loam = result.loam().check();
                Table.row(
                        workload.name(),
                        Table.ratio(tofu.wall(), loam.wall()),
                        Table.ratio(tofu.cpu(), loam.cpu()),
                        Table.ratio(result.tofu().mebibytes(), result.loam().mebibytes()),
                        loam.providers(),
                        loam.servers(),
                        "%.1f".formatted(result.apiCalls()));
                results.add(result);
            }
        }
        Table.begin(
                "A first apply, tofu / Loam",
                "Workload",
                "Wall (s)",
                "CPU (s)",
                "Loam's providers: CPU (s)",
                "Its servers: CPU (s)",
                "Runs");
        for (Result result : results) {
            Cost tofu = Cost.median(result.tofu().applies());
            Cost loam = Cost.median(result.loam().applies());
            Table.row(
                    result.name(),
                    Table.ratio(tofu.wall(), loam.wall()),
                    Table.ratio(tofu.cpu(), loam.cpu()),
                    loam.providers(),
                    loam.servers(),
                    result.tofu().applies().size() + " / "
                            + result.loam().applies().size());
        }
    }

    private Result compare(Workload workload, Servers forTofu, Servers forLoam) {
        LocalFolder folder = LocalFolder.initialised(workload, forTofu);
        // Neither side is timed on servers that have answered nothing yet.
        folder.tofu("plan");
        List<Cost> tofuApplies = new ArrayList<>(List.of(folder.tofuApply()));
        // Another Stack has installed the providers, as init has for tofu, and planned the same files.
        cluster.create(workload, forLoam, Map.of("applyPolicy", "PlanOnly"))
                .awaitEnd(Reasons.PLAN_ONLY)
                .delete();
        cluster.awaitQuiet();
        List<BenchStack> stacks = new ArrayList<>();
        Runnable apply =
                () -> stacks.add(cluster.create(workload, forLoam, Map.of()).awaitEnd(Reasons.APPLIED));
        List<Cost> loamApplies = new ArrayList<>(List.of(cluster.measure(forLoam, apply)));
        BenchStack stack = stacks.getFirst();

        int batch = (int) Math.ceil(SHORTEST_SAMPLE / warmUp(stack));
        double loamPeak = cluster.peak(Peak.OFTEN, stack::cleanCheck);
        cluster.awaitQuiet();
        double tofuPeak = Peak.ofPrograms(folder::tofuPlan);
        List<Cost> plans = new ArrayList<>();
        List<Cost> checks = new ArrayList<>();
        List<Double> providerCalls = cluster.readsAndPlans();
        long apiCalls = cluster.apiCalls();
        for (int run = 0; run < runs; run++) {
            plans.add(folder.tofuPlan());
            checks.add(cluster.measure(forLoam, () -> IntStream.range(0, batch).forEach(_ -> stack.cleanCheck()))
                    .per(batch));
        }
        apiCalls = cluster.apiCalls() - apiCalls;
        cluster.assertReadsAndPlansSince(providerCalls, runs * batch * pluginObjects(stack));
        forLoam.plantDrift(stack);
        assertThat(stack.check().message()).as("the check after planted drift").startsWith("Corrected drift");

        while (forLoam instanceof Servers.None && loamApplies.size() < APPLIES) {
            cluster.awaitQuiet();
            if (tofuApplies.getFirst().wall() < LONGEST_REPEATED_APPLY) {
                tofuApplies.add(LocalFolder.initialised(workload, forTofu).tofuApply());
            }
            loamApplies.add(cluster.measure(forLoam, apply));
        }
        stacks.forEach(BenchStack::delete);
        return new Result(
                workload.name(),
                new Side(Cost.median(plans), tofuPeak, tofuApplies),
                new Side(Cost.median(checks), loamPeak, loamApplies),
                (double) apiCalls / (runs * batch));
    }

    /** An operator runs for weeks, so it is timed once the JVM has compiled it. Returns the last check's seconds. */
    private double warmUp(BenchStack stack) {
        Instant end = Instant.now().plus(warmUp);
        double last;
        do {
            last = Cost.seconds(stack::cleanCheck);
        } while (Instant.now().isBefore(end));
        return last;
    }

    private static int pluginObjects(BenchStack stack) {
        return stack.state()
                .get("resources")
                .valueStream()
                .filter(resource -> resource.get("mode").asText().equals("managed")
                        && !resource.get("type").asText().equals("terraform_data"))
                .mapToInt(resource -> resource.get("instances").size())
                .sum();
    }
}
