package dev.loam.bench;

import dev.loam.api.Reasons;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** The operator's time and memory for a Stack, and for one ten times its size. */
record Growth(Cluster cluster, int instances) {
    static final List<String> SHAPES = List.of("wide", "linked", "modules", "chain");

    private static final int CHECKS = 3;

    private record Life(double apply, double check, double destroy, double mebibytes) {}

    void print(List<String> shapes) {
        Table.begin(
                "Growth, the larger size / a tenth of it, in an operator that starts with %.0f MiB"
                        .formatted(cluster.process().mebibytes()),
                "Shape",
                "Instances",
                "Apply (s)",
                "Check (s)",
                "Destroy (s)",
                "Peak memory (MiB)");
        // A cold JVM would flatter the ratios.
        shapes.forEach(shape -> live(shape, instances / 10));
        List<Life> tenths =
                shapes.stream().map(shape -> live(shape, instances / 10)).toList();
        for (String shape : shapes) {
            Life tenth = tenths.get(shapes.indexOf(shape));
            Life whole = live(shape, instances);
            Table.row(
                    shape,
                    instances,
                    Table.ratio(whole.apply(), tenth.apply()),
                    Table.ratio(whole.check(), tenth.check()),
                    Table.ratio(whole.destroy(), tenth.destroy()),
                    Table.ratio(whole.mebibytes(), tenth.mebibytes()));
        }
    }

    private Life live(String shape, int size) {
        Workload workload = Workload.grown(shape, size);
        cluster.awaitQuiet();
        try (Peak peak = new Peak(Peak.RARELY, cluster.process()::family)) {
            long began = System.nanoTime();
            BenchStack stack = cluster.create(workload, new Servers.None(), Map.of("deletionPolicy", "Destroy"))
                    .awaitEnd(Reasons.APPLIED);
            double apply = (System.nanoTime() - began) / 1e9;
            List<Double> calls = cluster.readsAndPlans();
            double check = Cost.median(Collections.nCopies(CHECKS, stack), same -> Cost.seconds(same::cleanCheck));
            // In each module, one of five is a terraform_data, which needs no provider.
            cluster.assertReadsAndPlansSince(calls, CHECKS * (shape.equals("modules") ? size / 5 * 4 : size));
            return new Life(apply, check, Cost.seconds(stack::delete), peak.mebibytes());
        }
    }
}
