package dev.loam.cli;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/** Takes the API server's place in a {@link Rehearsal}: it keeps what it is sent, and gives it back by name. */
final class RehearsalCluster {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final String KEY = "rehearsal";

    private final Map<String, ObjectNode> objects = new HashMap<>();

    /** Reads {@code key.p12} and {@code stack.json} from the folder, and leaves a {@code kubeconfig} there. */
    static void start(Path folder) throws IOException, GeneralSecurityException {
        RehearsalCluster cluster = new RehearsalCluster();
        cluster.objects.put(
                "/apis/loam.dev/v1alpha1/namespaces/default/stacks/rehearsal",
                JSON.readValue(folder.resolve("stack.json").toFile(), ObjectNode.class));
        KeyStore keys = KeyStore.getInstance(folder.resolve("key.p12").toFile(), KEY.toCharArray());
        KeyManagerFactory managers = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        managers.init(keys, KEY.toCharArray());
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(managers.getKeyManagers(), null, null);

        HttpsServer server = HttpsServer.create(
                new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0), 0, "/", cluster::answer);
        server.setHttpsConfigurator(new HttpsConfigurator(tls));
        server.start();
        String certificate =
                Base64.getEncoder().encodeToString(keys.getCertificate(KEY).getEncoded());
        Files.writeString(
                folder.resolve("kubeconfig"), """
            apiVersion: v1
            kind: Config
            current-context: here
            clusters: [{name: here, cluster: {server: "https://127.0.0.1:%d", certificate-authority-data: %s}}]
            users: [{name: here, user: {token: none}}]
            contexts: [{name: here, context: {cluster: here, user: here}}]
            """.formatted(server.getAddress().getPort(), certificate));
    }

    private void answer(HttpExchange exchange) throws IOException {
        try (exchange) {
            Optional<ObjectNode> found = find(exchange);
            exchange.sendResponseHeaders(found.isPresent() ? 200 : 404, 0);
            JSON.writeValue(
                    exchange.getResponseBody(),
                    found.orElseGet(() -> JSON.createObjectNode().put("reason", "NotFound")));
        }
    }

    private Optional<ObjectNode> find(HttpExchange exchange) throws IOException {
        String path = exchange.getRequestURI().getPath();
        String method = exchange.getRequestMethod();
        if (method.equals("POST") || method.equals("PUT")) {
            ObjectNode object = JSON.readValue(exchange.getRequestBody(), ObjectNode.class);
            ObjectNode metadata = object.withObjectProperty("metadata").put("resourceVersion", "1");
            objects.put(
                    method.equals("PUT")
                            ? path
                            : path + "/" + metadata.path("name").asText(),
                    object);
            return Optional.of(object);
        }
        return path.endsWith("s") ? Optional.of(JSON.createObjectNode()) : Optional.ofNullable(objects.get(path));
    }
}
