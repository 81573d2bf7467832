package dev.loam.testing;

import dev.loam.engine.cache.Once;
import io.fabric8.kubernetes.api.model.NamespaceBuilder;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPairGenerator;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** A real etcd and kube-apiserver on loopback, with RBAC and the project's CRDs. There is no kubelet, so no Pod runs. */
public final class ControlPlane implements AutoCloseable {
    private static final Once<ControlPlane> SHARED = new Once<>(ControlPlane::start);

    private final Path folder;
    private final int port = Ports.free();
    private final String etcdUrl = "http://127.0.0.1:" + Ports.free();
    private final AtomicInteger names = new AtomicInteger();
    private final List<String> extraFlags;
    private final Service etcd;
    private final Path kubeconfig;
    private Service apiServer;
    private Service controllers;
    private KubernetesClient client;

    /** One for all tests that keep to namespaces of their own. Do not close or restart it. */
    public static ControlPlane shared() {
        return SHARED.get();
    }

    /** A private one, with more flags for kube-apiserver if need be. */
    public static ControlPlane start(String... extraFlags) {
        return startIn(Cleanup.folder("cluster"), extraFlags);
    }

    /** Its data, logs and {@code kubeconfig} go into the folder. */
    public static ControlPlane startIn(Path folder, String... extraFlags) {
        ControlPlane cluster = new ControlPlane(folder, List.of(extraFlags));
        cluster.installCrds();
        return cluster;
    }

    private ControlPlane(Path folder, List<String> extraFlags) {
        this.folder = folder;
        this.extraFlags = extraFlags;
        String token = UUID.randomUUID().toString();
        write("tokens.csv", token + ",admin,admin,system:masters\n");
        write("sa.key", signingKey());
        etcd = startEtcd();
        apiServer = launchApiServer()
                .awaitReady(() -> !Ports.isFree(port) && Files.exists(folder.resolve("certs/apiserver.key")));
        kubeconfig = writeKubeconfig("kubeconfig", token, "default");
        apiServer.awaitReady(this::isReady);
    }

    public String url() {
        return "https://127.0.0.1:" + port;
    }

    /** An administrator's. */
    public Path kubeconfig() {
        return kubeconfig;
    }

    /** An administrator's. Do not close it. */
    public synchronized KubernetesClient client() {
        if (client == null) {
            client = clientFor(kubeconfig);
        }
        return client;
    }

    public static KubernetesClient clientFor(Path kubeconfig) {
        return new KubernetesClientBuilder()
                .withConfig(Config.fromKubeconfig(kubeconfig.toFile()))
                .build();
    }

    /** Acts as the ServiceAccount, which is made if it is not there, and has its namespace as the default. */
    public Path kubeconfigFor(String namespace, String serviceAccount) {
        if (client().serviceAccounts()
                        .inNamespace(namespace)
                        .withName(serviceAccount)
                        .get()
                == null) {
            kubectl("-n", namespace, "create", "serviceaccount", serviceAccount).succeeded();
        }
        String token = kubectl("-n", namespace, "create", "token", serviceAccount, "--duration=8760h")
                .succeeded()
                .out();
        return writeKubeconfig("kubeconfig-" + names.incrementAndGet(), token.strip(), namespace);
    }

    /** Stands in for another project's CRD, and takes any fields. */
    public void defineKind(String apiVersion, String kind, String plural) {
        String group = apiVersion.substring(0, apiVersion.indexOf('/'));
        apply("default", """
                apiVersion: apiextensions.k8s.io/v1
                kind: CustomResourceDefinition
                metadata: {name: %2$s.%3$s}
                spec:
                  group: %3$s
                  scope: Namespaced
                  names: {kind: %1$s, plural: %2$s}
                  versions:
                    - name: %4$s
                      served: true
                      storage: true
                      schema:
                        openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}
                """.formatted(kind, plural, group, apiVersion.substring(group.length() + 1)))
                .succeeded();
        kubectl("wait", "--for=condition=Established", "crd/" + plural + "." + group)
                .succeeded();
    }

    public String newNamespace() {
        String name = "test-" + names.incrementAndGet();
        client().resource(new NamespaceBuilder()
                        .withNewMetadata()
                        .withName(name)
                        .endMetadata()
                        .build())
                .create();
        return name;
    }

    /** Runs as an administrator, in the project's folder. */
    public Command kubectl(String... arguments) {
        Map<String, String> environment = Map.of("KUBECONFIG", kubeconfig.toString(), "HOME", folder.toString());
        return Command.run(Tools.PROJECT, environment, Tools.program("kubectl"), arguments);
    }

    /** {@code kubectl apply --server-side}; the caller says whether it should have succeeded. */
    public Command apply(String namespace, String yaml) {
        Path file = write("manifest-" + names.incrementAndGet() + ".yaml", yaml);
        return kubectl("-n", namespace, "apply", "--server-side", "--force-conflicts", "-f", file.toString());
    }

    /** Starts what deletes namespaces, follows owner references and aggregates ClusterRoles. */
    public synchronized ControlPlane withControllers() {
        if (controllers == null) {
            controllers = Service.start(
                    folder.resolve("kube-controller-manager.log"),
                    Map.of(),
                    List.of(
                            Tools.program("kube-controller-manager"),
                            "--kubeconfig=" + kubeconfig,
                            "--secure-port=0",
                            "--leader-elect=false",
                            "--controllers=namespace-controller,garbage-collector-controller,clusterrole-aggregation-controller"));
            controllers.awaitReady(() -> kubectl("get", "clusterrole", "view", "-o=jsonpath={.rules}")
                    .out()
                    .contains("verbs"));
        }
        return this;
    }

    public synchronized void stopApiServer() {
        apiServer.close();
    }

    /** On the same port, with the same data and credentials. */
    public synchronized void startApiServer() {
        apiServer = launchApiServer().awaitReady(this::isReady);
    }

    @Override
    public synchronized void close() {
        if (client != null) {
            client.close();
        }
        Stream.of(controllers, apiServer, etcd).filter(Objects::nonNull).forEach(Service::close);
    }

    private Service startEtcd() {
        String peerUrl = "http://127.0.0.1:" + Ports.free();
        return Service.start(
                        folder.resolve("etcd.log"),
                        Map.of(),
                        List.of(
                                Tools.program("etcd"),
                                "--data-dir=etcd",
                                "--listen-client-urls=" + etcdUrl,
                                "--advertise-client-urls=" + etcdUrl,
                                "--listen-peer-urls=" + peerUrl,
                                "--initial-advertise-peer-urls=" + peerUrl,
                                "--initial-cluster=default=" + peerUrl))
                .awaitReady(() -> Http.answers(etcdUrl + "/health"));
    }

    private Service launchApiServer() {
        List<String> line = new ArrayList<>(List.of(
                Tools.program("kube-apiserver"),
                "--etcd-servers=" + etcdUrl,
                "--cert-dir=certs",
                "--bind-address=127.0.0.1",
                "--advertise-address=127.0.0.1",
                "--secure-port=" + port,
                "--endpoint-reconciler-type=none",
                "--authorization-mode=RBAC",
                "--token-auth-file=tokens.csv",
                "--service-account-key-file=sa.key",
                "--service-account-signing-key-file=sa.key",
                "--service-account-issuer=" + url(),
                "--service-cluster-ip-range=10.0.0.0/24"));
        line.addAll(extraFlags);
        return Service.start(folder.resolve("kube-apiserver.log"), Map.of(), line);
    }

    private boolean isReady() {
        return kubectl("get", "--raw=/readyz").exitCode() == 0
                && kubectl("get", "--raw=/api/v1/namespaces/default").exitCode() == 0;
    }

    private void installCrds() {
        Path crds = Tools.PROJECT.resolve("crds");
        if (Files.isDirectory(crds)) {
            String flag = Files.exists(crds.resolve("kustomization.yaml")) ? "-k" : "-f";
            kubectl("apply", "--server-side", flag, crds.toString()).succeeded();
            kubectl("wait", "--for=condition=Established", "--timeout=2m", "crd", "--all")
                    .succeeded();
        }
    }

    private Path writeKubeconfig(String name, String token, String namespace) {
        try {
            String authority =
                    Base64.getEncoder().encodeToString(Files.readAllBytes(folder.resolve("certs/apiserver.crt")));
            return write(name, """
                    apiVersion: v1
                    kind: Config
                    current-context: loam
                    clusters: [{name: loam, cluster: {server: "%s", certificate-authority-data: "%s"}}]
                    users: [{name: loam, user: {token: "%s"}}]
                    contexts: [{name: loam, context: {cluster: loam, user: loam, namespace: "%s"}}]
                    """.formatted(url(), authority, token, namespace));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private static String signingKey() {
        try {
            KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
            generator.initialize(2048);
            String key = Base64.getMimeEncoder()
                    .encodeToString(generator.generateKeyPair().getPrivate().getEncoded());
            return "-----BEGIN PRIVATE KEY-----\n" + key + "\n-----END PRIVATE KEY-----\n";
        } catch (GeneralSecurityException failure) {
            throw new IllegalStateException(failure);
        }
    }

    private Path write(String name, String text) {
        try {
            return Files.writeString(folder.resolve(name), text);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
