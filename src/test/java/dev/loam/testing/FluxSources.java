package dev.loam.testing;

import dev.loam.api.Source;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.util.Locale;
import java.util.Map;

/** Plays Flux's source controller: it serves artifacts on loopback, and writes them into the status of source objects. */
public final class FluxSources implements AutoCloseable {

    private final ControlPlane cluster;
    private final WebServer server = WebServer.http();

    public FluxSources(ControlPlane cluster) {
        this.cluster = cluster;
        for (Source.FluxKind kind : Source.FluxKind.values()) {
            cluster.defineKind(
                    "source.toolkit.fluxcd.io/v1",
                    kind.kind(),
                    kind.definition().getPlural());
        }
    }

    public WebServer server() {
        return server;
    }

    /** Makes or changes a GitRepository. */
    public void publish(String namespace, String name, String revision, Map<String, String> files) {
        byte[] archive = Archives.tarGz(files);
        publish(namespace, "GitRepository", name, revision, archive, "sha256:" + Archives.digest("SHA-256", archive));
    }

    public void publish(String namespace, String kind, String name, String revision, byte[] archive, String digest) {
        String path = "/%s/%s/%s/%s.tar.gz"
                .formatted(kind.toLowerCase(Locale.ROOT), namespace, name, Archives.digest("SHA-1", archive));
        apply(namespace, kind, name, """
                status:
                  artifact: {url: "%s", path: "%s", digest: "%s", revision: "%s", lastUpdateTime: "2026-01-01T00:00:00Z"}
                """.formatted(server.serve(path, archive), path.substring(1), digest, revision));
    }

    /** Lays these fields over the object, and makes it if need be. */
    public void apply(String namespace, String kind, String name, String fields) {
        KubernetesClient client = cluster.client();
        client.resource("apiVersion: source.toolkit.fluxcd.io/v1\nkind: %s\nmetadata: {name: %s}\n%s"
                        .formatted(kind, name, fields))
                .inNamespace(namespace)
                .fieldManager(fields.startsWith("status") ? "status" : "spec")
                .serverSideApply();
    }

    @Override
    public void close() {
        server.close();
    }
}
