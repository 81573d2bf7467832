package dev.loam.testing;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpExchange;
import dev.loam.engine.install.Platform;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;

/** A provider registry, a module registry and a network mirror on one loopback port. Clients need {@link TestAuthority}. */
public final class TestRegistry implements AutoCloseable {
    private static final SigningKey PUBLISHER = new SigningKey();
    private static final ObjectMapper JSON = new ObjectMapper();

    private final WebServer server = WebServer.https();
    private final Map<String, List<String>> versions = new ConcurrentHashMap<>();
    private volatile String token = "";

    public TestRegistry() {
        json(
                "/.well-known/terraform.json",
                Map.of("providers.v1", "/providers/", "modules.v1", server.url("/modules")));
    }

    public WebServer server() {
        return server;
    }

    public String host() {
        return server.host();
    }

    public String mirrorUrl() {
        return server.url("/mirror/");
    }

    /** From now on the JSON documents need this token. Archives never do. */
    public void requireToken(String token) {
        this.token = token;
    }

    /** Publishes {@code host/acme/TYPE}, signed, and returns the path that serves its zip. */
    public String provider(String type, String version, byte[] zip) {
        return provider(type, version, zip, PUBLISHER);
    }

    /** The registry goes on listing its own key, whoever signs. */
    public String provider(String type, String version, byte[] zip, SigningKey signer) {
        String filename = "terraform-provider-%s_%s_%s.zip".formatted(type, version, Platform.CURRENT);
        String path = "/files/" + filename;
        String sha256 = Archives.digest("SHA-256", zip);
        byte[] sums = (sha256 + "  " + filename + "\n").getBytes(StandardCharsets.UTF_8);
        Map<String, String> platform = Map.of("os", Platform.CURRENT.os(), "arch", Platform.CURRENT.arch());
        Map<String, Object> release = new HashMap<>(platform);
        release.put("protocols", List.of("5.0"));
        release.put("filename", filename);
        release.put("download_url", server.serve(path, zip));
        release.put("shasum", sha256);
        release.put("shasums_url", server.serve(path + ".sums", sums));
        server.serve(path + ".sig", signer.sign(sums));
        release.put("shasums_signature_url", path + ".sig");
        release.put("signing_keys", Map.of("gpg_public_keys", List.of(Map.of("ascii_armor", PUBLISHER.armored()))));
        String base = "/providers/acme/" + type;
        json("%s/%s/download/%s/%s".formatted(base, version, Platform.CURRENT.os(), Platform.CURRENT.arch()), release);
        json(
                base + "/versions",
                Map.of(
                        "versions",
                        add(base, version).stream()
                                .map(each -> Map.of(
                                        "version", each, "protocols", List.of("5.0"), "platforms", List.of(platform)))
                                .toList()));
        return path;
    }

    /** Puts a provider of any address in the mirror, and returns the path that serves its zip. */
    public String mirror(String source, String version, byte[] zip) {
        String base = "/mirror/" + source + "/";
        server.serve(base + version + ".zip", zip);
        json(
                base + version + ".json",
                Map.of(
                        "archives",
                        Map.of(
                                Platform.CURRENT.toString(),
                                Map.of(
                                        "url",
                                        version + ".zip",
                                        "hashes",
                                        List.of("zh:" + Archives.digest("SHA-256", zip))))));
        json(
                base + "index.json",
                Map.of("versions", add(base, version).stream().collect(Collectors.toMap(each -> each, _ -> Map.of()))));
        return base + version + ".zip";
    }

    /** Publishes a module as an archive, and returns its address. */
    public String module(String name, String version, Map<String, String> files) {
        String path = "/files/%s-%s.tar.gz".formatted(name, version);
        server.serve(path, Archives.tarGz(files));
        return moduleAt(name, version, path);
    }

    public String moduleAt(String name, String version, String location) {
        String base = "/modules/acme/" + name + "/generic";
        server.route(base + "/" + version.replaceFirst("^v", "") + "/download", exchange -> {
            exchange.getResponseHeaders().add("X-Terraform-Get", location);
            answer(exchange, 204, new byte[0]);
        });
        json(
                base + "/versions",
                Map.of(
                        "modules",
                        List.of(Map.of(
                                "versions",
                                add(base, version).stream()
                                        .map(each -> Map.of("version", each))
                                        .toList()))));
        return host() + "/acme/" + name + "/generic";
    }

    public void json(String path, Object document) {
        server.route(path, exchange -> {
            exchange.getResponseHeaders().add("Content-Type", "application/json");
            answer(exchange, 200, JSON.writeValueAsBytes(document));
        });
    }

    private void answer(HttpExchange exchange, int status, byte[] body) throws IOException {
        boolean allowed = token.isEmpty() || WebServer.authorization(exchange).equals("Bearer " + token);
        WebServer.reply(exchange, allowed ? status : 401, allowed ? body : new byte[0]);
    }

    private List<String> add(String key, String version) {
        List<String> all = versions.computeIfAbsent(key, _ -> new CopyOnWriteArrayList<>());
        all.add(version);
        return all;
    }

    @Override
    public void close() {
        server.close();
    }
}
