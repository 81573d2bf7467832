package dev.loam.testing;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;

/** {@code loam operator} as a process, under the ServiceAccount and the RBAC of {@code deploy/}. */
public final class OperatorProcess implements AutoCloseable {
    public static final String NAMESPACE = "loam-system";
    public static final String SERVICE_ACCOUNT = "loam";

    /** A test's operator ends before compiling pays off. */
    private static final String LITTLE_COMPILING = "-XX:TieredStopAtLevel=1 -XX:Tier0InvokeNotifyFreqLog=7";

    private static final Map<ControlPlane, Path> IDENTITIES = new WeakHashMap<>();

    private final Path log;
    private final Map<String, String> environment = new HashMap<>();
    private final List<String> line = new ArrayList<>(List.of(Tools.loam(), "operator"));
    private Service service;

    /** Returns when it is ready. It has a data folder of its own. */
    public static OperatorProcess start(ControlPlane cluster, String... options) {
        return start(cluster, Map.of(), options);
    }

    /** @param environment may replace {@code KUBECONFIG}, {@code LOAM_DATA_DIR} and {@code LOAM_PROVIDER_MIRROR} */
    public static OperatorProcess start(ControlPlane cluster, Map<String, String> environment, String... options) {
        return startIn(Cleanup.folder("operator"), cluster, environment, options);
    }

    /** Its data and {@code operator.log} go into the folder. */
    public static OperatorProcess startIn(
            Path folder, ControlPlane cluster, Map<String, String> environment, String... options) {
        return new OperatorProcess(folder, cluster, environment, options);
    }

    private OperatorProcess(
            Path folder, ControlPlane cluster, Map<String, String> extraEnvironment, String... options) {
        log = folder.resolve("operator.log");
        environment.put("LOAM_HTTP", "127.0.0.1:" + Ports.free());
        environment.put("LOAM_DATA_DIR", folder.resolve("data").toString());
        if (Boolean.getBoolean("loam.shortLivedOperators")) {
            environment.put("LOAM_JAVA_OPTS", LITTLE_COMPILING);
        }
        environment.putAll(extraEnvironment);
        environment.computeIfAbsent("KUBECONFIG", _ -> identity(cluster).toString());
        line.addAll(List.of(options));
        service = launch();
    }

    /** Installs the operator's manifests, and gives a kubeconfig for its ServiceAccount. */
    public static synchronized Path identity(ControlPlane cluster) {
        return IDENTITIES.computeIfAbsent(cluster, _ -> {
            cluster.kubectl(
                            "apply",
                            "--server-side",
                            "--field-manager=tests",
                            "-f",
                            "deploy/namespace.yaml",
                            "-f",
                            "deploy/operator/manifests.yaml")
                    .succeeded();
            return cluster.kubeconfigFor(NAMESPACE, SERVICE_ACCOUNT);
        });
    }

    public String url() {
        return "http://" + environment.get("LOAM_HTTP");
    }

    public Path dataDirectory() {
        return Path.of(environment.get("LOAM_DATA_DIR"));
    }

    /** Of all its starts. */
    public String log() {
        return service.log();
    }

    public String metrics() {
        return Http.get(url() + "/metrics").body();
    }

    public ProcessHandle handle() {
        return service.handle();
    }

    /** Sends SIGTERM and waits for the exit code. */
    public int stop() {
        return service.stop();
    }

    /** Sends SIGKILL to the operator alone. */
    public void kill() {
        service.kill();
    }

    /** @param name such as {@code STOP}, {@code CONT} or {@code TERM} */
    public void signal(String name) {
        service.signal(name);
    }

    public int awaitExit() {
        return service.awaitExit();
    }

    /** Stops it if it still runs, and starts it again with the same settings and data. */
    public void restart() {
        stop();
        service = launch();
    }

    @Override
    public void close() {
        service.close();
    }

    private Service launch() {
        return Service.start(log, environment, line).awaitReady(() -> Http.answers(url() + "/readyz"));
    }
}
