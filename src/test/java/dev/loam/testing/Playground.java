package dev.loam.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** What {@code ./dev up} keeps running: a control plane, the operator and the quickstart. They end when this process does. */
public final class Playground {
    private static final String WELCOME = """

            The quickstart is Ready. Try:

              . .dev/env                       # kubectl and loam, pointed at this control plane
              kubectl get stacks
              kubectl delete configmap web     # it is back within 10 seconds
              kubectl patch stack quickstart --type merge -p '{"spec":{"vars":{"password_length":32}}}'
              loam reconcile quickstart        # replacing the password waits for you
              loam approve quickstart

            The logs are in .dev/. End it all with ./dev down.
            """;

    private Playground() {}

    public static void main(String[] arguments) {
        try {
            start(Path.of(arguments[0])).handle().onExit().join();
        } catch (IOException | RuntimeException | AssertionError failure) {
            System.err.println(failure);
        }
        System.exit(1);
    }

    private static OperatorProcess start(Path folder) throws IOException {
        ControlPlane cluster = ControlPlane.startIn(folder).withControllers();
        OperatorProcess operator = OperatorProcess.startIn(folder, cluster, Map.of());
        cluster.kubectl("apply", "--server-side", "-k", "examples/quickstart").succeeded();
        cluster.kubectl("config", "set-context", "--current", "--namespace=quickstart")
                .succeeded();
        if (cluster.kubectl("wait", "--for=condition=Ready", "--timeout=4m", "stack/quickstart")
                        .exitCode()
                != 0) {
            throw new AssertionError("The quickstart did not become Ready:\n"
                    + cluster.kubectl("get", "stacks", "-o=wide").out());
        }
        Path bin = Files.createDirectory(folder.resolve("bin"));
        Files.createSymbolicLink(bin.resolve("kubectl"), Path.of(Tools.program("kubectl")));
        Files.writeString(
                folder.resolve("env"),
                "export KUBECONFIG=%s\nexport PATH=%s:%s:$PATH\n"
                        .formatted(
                                quoted(cluster.kubeconfig()),
                                quoted(Path.of(Tools.loam()).getParent()),
                                quoted(bin)));
        Files.writeString(folder.resolve("welcome"), WELCOME);
        return operator;
    }

    private static String quoted(Path path) {
        return "'" + path.toString().replace("'", "'\\''") + "'";
    }
}
