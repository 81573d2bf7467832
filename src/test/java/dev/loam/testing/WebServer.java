package dev.loam.testing;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** An HTTP or HTTPS server on loopback that remembers what it was asked. */
public final class WebServer implements AutoCloseable {
    /** @param authorization empty if there was none */
    public record Request(String path, String authorization) {}

    private final HttpServer server;
    private final ExecutorService threads =
            Executors.newCachedThreadPool(Thread.ofPlatform().daemon().factory());
    private final Map<String, HttpHandler> routes = new ConcurrentHashMap<>();
    private final List<Request> requests = new CopyOnWriteArrayList<>();
    private volatile HttpHandler fallback = exchange -> reply(exchange, 404, new byte[0]);

    static {
        System.setProperty("sun.net.httpserver.nodelay", "true");
    }

    private WebServer(boolean secure) {
        try {
            InetSocketAddress address = new InetSocketAddress(InetAddress.ofLiteral("127.0.0.1"), 0);
            server = secure ? HttpsServer.create(address, 0) : HttpServer.create(address, 0);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        if (server instanceof HttpsServer https) {
            https.setHttpsConfigurator(new HttpsConfigurator(TestAuthority.INSTANCE.server()));
        }
        server.createContext("/", exchange -> {
            try (exchange) {
                String path = exchange.getRequestURI().getPath();
                requests.add(new Request(path, authorization(exchange)));
                routes.getOrDefault(path, fallback).handle(exchange);
            }
        });
        server.setExecutor(threads);
        server.start();
    }

    public static WebServer http() {
        return new WebServer(false);
    }

    /** With the certificate of {@link TestAuthority}. */
    public static WebServer https() {
        return new WebServer(true);
    }

    public int port() {
        return server.getAddress().getPort();
    }

    public String host() {
        return "127.0.0.1:" + port();
    }

    public String url(String path) {
        return (server instanceof HttpsServer ? "https://" : "http://") + host() + path;
    }

    /** Returns the address. */
    public String route(String path, HttpHandler handler) {
        routes.put(path, handler);
        return url(path);
    }

    public String serve(String path, byte[] content) {
        return route(path, exchange -> reply(exchange, 200, content));
    }

    public String redirect(String path, String location) {
        return route(path, exchange -> {
            exchange.getResponseHeaders().add("Location", location);
            reply(exchange, 302, new byte[0]);
        });
    }

    public void otherwise(HttpHandler handler) {
        fallback = handler;
    }

    public List<Request> requests() {
        return List.copyOf(requests);
    }

    public long count(String pathEnd) {
        return requests.stream()
                .filter(request -> request.path().endsWith(pathEnd))
                .count();
    }

    public static String authorization(HttpExchange exchange) {
        return Objects.requireNonNullElse(exchange.getRequestHeaders().getFirst("Authorization"), "");
    }

    public static void reply(HttpExchange exchange, int status, byte[] body) throws IOException {
        byte[] sent = exchange.getRequestMethod().equals("HEAD") ? new byte[0] : body;
        exchange.sendResponseHeaders(status, sent.length == 0 ? -1 : sent.length);
        exchange.getResponseBody().write(sent);
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdownNow();
    }
}
