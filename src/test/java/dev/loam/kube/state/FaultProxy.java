package dev.loam.kube.state;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.loam.testing.ControlPlane;
import io.fabric8.kubernetes.client.ConfigBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Supplier;

/** Stands between a client and the real API server on loopback, and spoils the calls that a test picks. */
final class FaultProxy implements AutoCloseable {
    enum Fault {
        NONE,
        ERROR,
        FORBIDDEN,
        FALSE_NOT_FOUND,
        /** The server does it, and the client hears of a failure. */
        LOST_REPLY,
        /** The server does it, and the connection breaks. */
        CUT_REPLY
    }

    /** Each as {@code METHOD path}. */
    final List<String> calls = new CopyOnWriteArrayList<>();

    /** May also block, or act on the cluster, before the call goes through. */
    volatile Function<String, Fault> faults = _ -> Fault.NONE;

    private final ControlPlane cluster;
    private final HttpServer server;
    private final KubernetesClient client;

    FaultProxy(ControlPlane cluster) {
        this.cluster = cluster;
        try {
            server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        server.setExecutor(Thread::startVirtualThread);
        server.createContext("/", this::handle);
        server.start();
        client = new KubernetesClientBuilder()
                .withConfig(new ConfigBuilder()
                        .withAutoConfigure(false)
                        .withMasterUrl("http://127.0.0.1:" + server.getAddress().getPort())
                        .withRequestRetryBackoffInterval(5)
                        .build())
                .build();
    }

    KubernetesClient client() {
        return client;
    }

    void heal() {
        faults = _ -> Fault.NONE;
    }

    void always(String pattern, Fault fault) {
        faults = call -> call.matches(pattern) ? fault : Fault.NONE;
    }

    void once(String pattern, Supplier<Fault> fault) {
        AtomicBoolean spent = new AtomicBoolean();
        faults = call -> call.matches(pattern) && !spent.getAndSet(true) ? fault.get() : Fault.NONE;
    }

    @Override
    public void close() {
        client.close();
        server.stop(0);
    }

    private void handle(HttpExchange exchange) throws IOException {
        try (exchange) {
            String body = new String(exchange.getRequestBody().readAllBytes(), StandardCharsets.UTF_8);
            String call = exchange.getRequestMethod() + " " + exchange.getRequestURI();
            calls.add(call);
            switch (faults.apply(call)) {
                case NONE -> {
                    HttpResponse<byte[]> response = forward(exchange, body);
                    reply(exchange, response.code(), response.body());
                }
                case ERROR -> fail(exchange, 500, "InternalError");
                case FORBIDDEN -> fail(exchange, 403, "Forbidden");
                case FALSE_NOT_FOUND -> reply(exchange, 404, "<html>No route</html>".getBytes(StandardCharsets.UTF_8));
                case LOST_REPLY -> {
                    forward(exchange, body);
                    fail(exchange, 504, "Timeout");
                }
                case CUT_REPLY -> forward(exchange, body);
            }
        }
    }

    private HttpResponse<byte[]> forward(HttpExchange exchange, String body) {
        HttpClient http = cluster.client().getHttpClient();
        HttpRequest.Builder request = http.newHttpRequestBuilder()
                .uri(cluster.url() + exchange.getRequestURI())
                .header("Accept", exchange.getRequestHeaders().getFirst("Accept"));
        if (!body.isEmpty()) {
            request.method(
                    exchange.getRequestMethod(), exchange.getRequestHeaders().getFirst("Content-Type"), body);
        }
        return http.sendAsync(request.build(), byte[].class).join();
    }

    private static void fail(HttpExchange exchange, int code, String reason) throws IOException {
        reply(
                exchange,
                code,
                "{\"kind\":\"Status\",\"reason\":\"%s\",\"message\":\"injected fault\"}"
                        .formatted(reason)
                        .getBytes(StandardCharsets.UTF_8));
    }

    private static void reply(HttpExchange exchange, int code, byte[] body) throws IOException {
        exchange.sendResponseHeaders(code, body.length);
        exchange.getResponseBody().write(body);
    }
}
