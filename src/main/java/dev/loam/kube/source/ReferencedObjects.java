package dev.loam.kube.source;

import dev.loam.api.ObjectNames;
import dev.loam.api.Source;
import dev.loam.engine.install.InstallException;
import dev.loam.kube.ApiFailures;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads what a Stack names, in the Stack's namespace alone. */
public record ReferencedObjects(KubernetesClient client, String namespace) {
    /** @param repository the address and the Secret from which Flux made it, for a private GitRepository */
    record Artifact(String url, String digest, String revision, Optional<Repository> repository) {}

    record Repository(String url, String secret) {}

    public Optional<Map<String, byte[]>> secret(String name) {
        return this.<Secret>read(
                        "Secret",
                        name,
                        () -> client.secrets()
                                .inNamespace(namespace)
                                .withName(ObjectNames.checked(name))
                                .get())
                .map(secret -> decoded(secret.getData()));
    }

    public Optional<Map<String, byte[]>> configMap(String name) {
        return this.<ConfigMap>read(
                        "ConfigMap",
                        name,
                        () -> client.configMaps()
                                .inNamespace(namespace)
                                .withName(ObjectNames.checked(name))
                                .get())
                .map(map -> {
                    Map<String, byte[]> files = decoded(map.getBinaryData());
                    Objects.requireNonNullElse(map.getData(), Map.<String, String>of())
                            .forEach((key, text) -> files.put(key, text.getBytes(StandardCharsets.UTF_8)));
                    return files;
                });
    }

    Artifact artifact(Source.FluxReference reference) {
        String kind = reference.kind().kind();

        GenericKubernetesResource source = this.<GenericKubernetesResource>read(
                        kind,
                        reference.name(),
                        () -> client.genericKubernetesResources(reference.kind().definition())
                                .inNamespace(namespace)
                                .withName(ObjectNames.checked(reference.name()))
                                .get())
                .orElseThrow(() -> new MissingInputException(kind, reference.name(), "spec.source.fluxRef"));
        if (source.<Object>get("status", "artifact") instanceof Map<?, ?> artifact
                && artifact.get("url") instanceof String url
                && artifact.get("digest") instanceof String digest
                && artifact.get("revision") instanceof String revision) {
            return new Artifact(
                    url,
                    digest,
                    revision,
                    reference.kind() == Source.FluxKind.GIT_REPOSITORY ? repository(source) : Optional.empty());
        }
        throw new InstallException(
                "No artifact yet",
                "The " + kind + " " + reference.name() + " has no artifact. Its own status says why.");
    }

    private static Optional<Repository> repository(GenericKubernetesResource source) {
        return source.<Object>get("spec", "url") instanceof String url
                        && source.<Object>get("spec", "secretRef", "name") instanceof String secret
                ? Optional.of(new Repository(url, secret))
                : Optional.empty();
    }

    private <T> Optional<T> read(String kind, String name, Supplier<@Nullable T> request) {
        try {
            return Optional.ofNullable(request.get());
        } catch (KubernetesClientException failure) {
            throw new InstallException("Cannot read " + kind, name + ": " + ApiFailures.reason(failure));
        }
    }

    private static Map<String, byte[]> decoded(@Nullable Map<String, String> data) {
        Map<String, byte[]> decoded = new TreeMap<>();
        if (data != null) {
            data.forEach((key, base64) ->
                    decoded.put(key, Base64.getDecoder().decode(Objects.requireNonNullElse(base64, ""))));
        }
        return decoded;
    }
}
