package dev.loam.bench;

import dev.loam.testing.Tofu;
import dev.loam.testing.Tools;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** The command beside tofu, on the same folder and state. */
record LocalPlans(int runs) {
    void print(List<Workload> workloads) {
        Table.begin("tofu plan / loam plan", "Workload", "Wall (s)", "CPU (s)", "Peak memory (MiB)");
        for (Workload workload : workloads) {
            try (Servers servers = workload.servers().get()) {
                LocalFolder folder = LocalFolder.initialised(workload, servers);
                folder.loam("apply", "--auto-approve");
                Supplier<Cost> plan = () -> folder.loam("plan", "--detailed-exitcode");
                compare(workload.name(), folder::tofuPlan, plan);
            }
        }
        compare(
                "--help",
                () -> Cost.ofPrograms(() -> Tofu.run(Tools.PROJECT, "--help").succeeded()),
                () -> new LocalFolder(Tools.PROJECT, new Servers.None()).loam("--help"));
    }

    private void compare(String name, Supplier<Cost> tofu, Supplier<Cost> loam) {
        String peaks = Table.ratio(Peak.ofPrograms(tofu), Peak.ofPrograms(loam));
        List<Cost> theirs = new ArrayList<>();
        List<Cost> ours = new ArrayList<>();
        for (int run = 0; run < runs; run++) {
            theirs.add(tofu.get());
            ours.add(loam.get());
        }
        Table.row(
                name,
                Table.ratio(Cost.median(theirs).wall(), Cost.median(ours).wall()),
                Table.ratio(Cost.median(theirs).cpu(), Cost.median(ours).cpu()),
                peaks);
    }
}
