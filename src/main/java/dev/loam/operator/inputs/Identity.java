package dev.loam.operator.inputs;

import dev.loam.api.ObjectNames;
import dev.loam.api.Reasons;
import dev.loam.api.StackSpec;
import dev.loam.engine.install.Disk;
import dev.loam.kube.ApiFailures;
import dev.loam.kube.Documents;
import dev.loam.operator.report.Repeater;
import dev.loam.operator.report.RunFailure;
import io.fabric8.kubernetes.api.model.authentication.TokenRequestBuilder;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;

/** A run's ServiceAccount tokens and kubeconfig: files that its children can only read, renewed while it lasts. */
public final class Identity implements AutoCloseable {
    /** The shortest that the API server grants. */
    private static final Duration LIFETIME = Duration.ofMinutes(10);

    private static final Duration RENEWAL = Duration.ofMinutes(2);

    private record Token(Path file, List<String> audiences) {}

    private final KubernetesClient client;
    private final String namespace;
    private final String account;
    private final Path directory;
    private final Consumer<String> secrets;
    private final List<Token> tokens = new ArrayList<>();
    private final Map<String, String> environment = new HashMap<>();
    private final Repeater renewal;

    /** Writes the kubeconfig, and token files that are empty until {@link #issue}. */
    public Identity(KubernetesClient client, String namespace, StackSpec spec, Path directory, Consumer<String> secrets)
            throws IOException {
        this(client, namespace, spec, directory, secrets, RENEWAL);
    }

    Identity(
            KubernetesClient client,
            String namespace,
            StackSpec spec,
            Path directory,
            Consumer<String> secrets,
            Duration period)
            throws IOException {
        this.client = client;
        this.namespace = namespace;
        this.account = ObjectNames.checked(Objects.requireNonNull(spec.serviceAccountName()));
        this.directory = Files.setPosixFilePermissions(
                Files.createDirectories(directory), PosixFilePermissions.fromString("rwx------"));
        this.secrets = secrets;
        Path own = add("token", List.of());
        for (StackSpec.ServiceAccountToken wanted : spec.serviceAccountTokens()) {
            environment.put(
                    wanted.env(),
                    add("token-" + tokens.size(), List.of(wanted.audience())).toString());
        }
        String kubeconfig =
                Files.write(directory.resolve("kubeconfig"), kubeconfig(own)).toString();
        environment.put("KUBECONFIG", kubeconfig);
        environment.put("KUBE_CONFIG_PATH", kubeconfig);
        renewal = new Repeater(period, this::issueIfPossible);
    }

    public Map<String, String> environment() {
        return environment;
    }

    public void issue() {
        try {
            for (Token token : tokens) {
                String text = client.serviceAccounts()
                        .inNamespace(namespace)
                        .withName(account)
                        .tokenRequest(new TokenRequestBuilder()
                                .withNewSpec()
                                .withAudiences(token.audiences())
                                .withExpirationSeconds(LIFETIME.toSeconds())
                                .endSpec()
                                .build())
                        .getStatus()
                        .getToken();
                secrets.accept(text);
                Files.move(
                        Files.writeString(directory.resolve("next"), text),
                        token.file(),
                        StandardCopyOption.ATOMIC_MOVE);
            }
        } catch (KubernetesClientException | IOException failure) {
            boolean missing = failure instanceof KubernetesClientException refusal && refusal.getCode() == 404;
            throw new RunFailure(
                    Reasons.INPUT_MISSING,
                    "The ServiceAccount " + account + ", named in spec.serviceAccountName, "
                            + (missing
                                    ? "does not exist in the Stack's namespace. Create it, or correct the name."
                                    : "gave no token: " + ApiFailures.reason(failure)));
        }
    }

    /** Gives the reason if it is not. */
    public Optional<String> issueIfPossible() {
        try {
            issue();
            return Optional.empty();
        } catch (RunFailure failure) {
            return Optional.ofNullable(failure.getMessage());
        }
    }

    @Override
    public void close() {
        renewal.close();
        try {
            Disk.delete(directory);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private Path add(String name, List<String> audiences) throws IOException {
        Path file = Files.writeString(directory.resolve(name), "");
        tokens.add(new Token(file, audiences));
        return file;
    }

    /** It takes the server's address and certificate from the operator's own configuration, and nothing else. */
    private byte[] kubeconfig(Path tokenFile) throws IOException {
        Config own = client.getConfiguration();
        Map<String, Object> cluster =
                new HashMap<>(Map.of("server", own.getMasterUrl().replaceFirst("/$", "")));
        if (own.getCaCertData() != null) {
            cluster.put("certificate-authority-data", own.getCaCertData());
        } else if (own.getCaCertFile() != null) {
            cluster.put(
                    "certificate-authority-data",
                    Base64.getEncoder().encodeToString(Files.readAllBytes(Path.of(own.getCaCertFile()))));
        } else if (own.isTrustCerts()) {
            cluster.put("insecure-skip-tls-verify", true);
        }
        return Documents.write(Map.of(
                "apiVersion",
                "v1",
                "kind",
                "Config",
                "current-context",
                "stack",
                "clusters",
                List.of(Map.of("name", "stack", "cluster", cluster)),
                "users",
                List.of(Map.of("name", "stack", "user", Map.of("tokenFile", tokenFile.toString()))),
                "contexts",
                List.of(Map.of(
                        "name",
                        "stack",
                        "context",
                        Map.of("cluster", "stack", "user", "stack", "namespace", namespace)))));
    }
}
