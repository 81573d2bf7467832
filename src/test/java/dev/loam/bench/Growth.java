package dev.loam.bench;

import dev.loam.api.Reasons;
import java.util.List;
import java.util.Map;

/** The operator's time and memory for a Stack, and for one ten times its size. */
record Growth(Cluster cluster, int instances) {
    static final List<String> SHAPES = List.of("wide", "linked", "modules", "chain");

    private record Life(double apply, double check, double destroy, double mebibytes) {}

    void print(List<String> shapes) {
        Table.begin(
                "Growth, the larger size / a tenth of it",
                "Shape",
                "Instances",
                "Apply (s)",
                "Check (s)",
                "Destroy (s)",
                "Peak memory (MiB)");
        // A cold JVM would flatter the ratios.
        shapes.forEach(shape -> live(Workload.grown(shape, instances / 10)));
        List<Life> tenths = shapes.stream()
                .map(shape -> live(Workload.grown(shape, instances / 10)))
                .toList();
        for (String shape : shapes) {
            Life tenth = tenths.get(shapes.indexOf(shape));
            Life whole = live(Workload.grown(shape, instances));
            Table.row(
                    shape,
                    instances,
                    Table.ratio(whole.apply(), tenth.apply()),
                    Table.ratio(whole.check(), tenth.check()),
                    Table.ratio(whole.destroy(), tenth.destroy()),
                    Table.ratio(whole.mebibytes(), tenth.mebibytes()));
        }
    }

    private Life live(Workload workload) {
        cluster.awaitQuiet();
        try (Peak peak = new Peak(Peak.RARELY, cluster.process()::family)) {
            long began = System.nanoTime();
            BenchStack stack = cluster.create(workload, new Servers.None(), Map.of("deletionPolicy", "Destroy"))
                    .awaitEnd(Reasons.APPLIED);
            double apply = (System.nanoTime() - began) / 1e9;
            double check = Cost.median(List.of(stack, stack, stack), same -> Cost.seconds(same::cleanCheck));
            return new Life(apply, check, Cost.seconds(stack::delete), peak.mebibytes());
        }
    }
}
