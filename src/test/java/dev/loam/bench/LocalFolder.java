package dev.loam.bench;

import dev.loam.testing.Command;
import dev.loam.testing.Tofu;
import dev.loam.testing.Tools;
import java.nio.file.Path;

/** A workload in a folder that tofu has initialised, with its state there. */
record LocalFolder(Path path, Servers servers) {
    static LocalFolder initialised(Workload workload, Servers servers) {
        LocalFolder folder = new LocalFolder(workload.with(servers.variables()).layOut(), servers);
        folder.tofu("init");
        return folder;
    }

    Cost tofuApply() {
        return tofu("apply", "-auto-approve");
    }

    /** Fails unless the plan is empty. */
    Cost tofuPlan() {
        return tofu("plan", "-detailed-exitcode");
    }

    Cost loam(String... arguments) {
        return Cost.ofPrograms(() -> Command.run(path, servers.environment(), Tools.loam(), arguments)
                .succeeded());
    }

    Cost tofu(String... arguments) {
        return Cost.ofPrograms(
                () -> Tofu.run(path, servers.environment(), arguments).succeeded());
    }
}
