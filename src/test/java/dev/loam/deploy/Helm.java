package dev.loam.deploy;

import dev.loam.testing.Cleanup;
import dev.loam.testing.Command;
import dev.loam.testing.ControlPlane;
import dev.loam.testing.Tools;
import java.nio.file.Path;
import java.util.Map;

final class Helm {
    private static final Path HOME = Cleanup.folder("helm");

    private Helm() {}

    /** @param line arguments with single spaces between */
    static Command run(ControlPlane cluster, String line) {
        return Command.run(
                Tools.PROJECT,
                Map.of(
                        "HOME",
                        HOME.toString(),
                        "KUBECONFIG",
                        cluster.kubeconfig().toString()),
                Tools.program("helm"),
                line.split(" "));
    }
}
