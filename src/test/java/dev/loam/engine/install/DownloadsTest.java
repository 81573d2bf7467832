package dev.loam.engine.install;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loam.engine.diagnostic.Cancellation;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.DiagnosticException;
import dev.loam.testing.TestAuthority;
import dev.loam.testing.WebServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.net.UnknownHostException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DownloadsTest {
    private static final byte[] BODY = "body".getBytes(StandardCharsets.UTF_8);

    private final WebServer web = WebServer.https();
    private final WebServer plain = WebServer.http();
    private final Map<String, String> environment = new HashMap<>(TestAuthority.INSTANCE.environment());
    private final Cancellation cancellation = new Cancellation();
    private final List<String> resolved = new ArrayList<>();

    @AfterEach
    void stop() {
        web.close();
        plain.close();
    }

    /** Stands in for DNS, so that no name is ever looked up. */
    private InetAddress[] resolve(String host) throws UnknownHostException {
        resolved.add(host);
        return switch (host) {
            case "127.0.0.1" -> new InetAddress[] {InetAddress.ofLiteral(host)};
            case "refused.test" ->
                throw Diagnostic.error("Address not allowed", host).exception();
            default -> throw new UnknownHostException(host);
        };
    }

    private byte[] get(String url) {
        return new Downloads(new Http(environment, this::resolve, true), cancellation)
                .get(URI.create(url), Optional.of("Bearer marker"), Downloads::bytes);
    }

    @Test
    void aTokenFollowsRedirectsOnlyWithinItsOrigin() {
        try (WebServer other = WebServer.https()) {
            web.redirect("/second", other.serve("/third", BODY));
            assertThat(get(web.redirect("/first", "second"))).isEqualTo(BODY);
            assertThat(web.requests())
                    .extracting(WebServer.Request::authorization)
                    .containsExactly("Bearer marker", "Bearer marker");
            assertThat(other.requests()).containsExactly(new WebServer.Request("/third", ""));
        }
    }

    @Test
    void refusesBadRedirects() {
        assertThatThrownBy(() -> get(web.redirect("/down", plain.serve("/x", BODY))))
                .hasMessageContaining("to plain HTTP");
        assertThatThrownBy(() -> get(web.redirect("/loop", "/loop"))).hasMessageContaining("Too many redirects");
        assertThatThrownBy(() -> get(web.redirect("/file", "file:///marker")))
                .hasMessageContaining("not an HTTP or HTTPS address");
        assertThatThrownBy(() -> get(web.redirect("/rule", "https://refused.test/")))
                .hasMessageContaining("Address not allowed");
        assertThat(plain.requests()).isEmpty();
    }

    @Test
    void triesAgainAfterAFailureOrACutBody() {
        AtomicInteger attempts = new AtomicInteger();
        assertThat(get(plain.route("/x", exchange -> {
                    switch (attempts.incrementAndGet()) {
                        case 1 -> WebServer.reply(exchange, 503, new byte[0]);
                        case 2 -> exchange.sendResponseHeaders(200, 100);
                        default -> WebServer.reply(exchange, 200, BODY);
                    }
                })))
                .isEqualTo(BODY);
        assertThatThrownBy(() -> get(web.url("/none?token=marker")))
                .hasMessageContaining("status 404")
                .hasMessageNotContaining("marker");
        assertThat(web.requests()).hasSize(1);
    }

    @Test
    @Timeout(30)
    void endsWhenCancelled() {
        CompletableFuture<Boolean> over = new CompletableFuture<>();
        String url = web.route("/slow", exchange -> {
            exchange.sendResponseHeaders(200, 100);
            exchange.getResponseBody().flush();
            cancellation.cancel("Stop.");
            over.join();
        });
        try {
            assertThatThrownBy(() -> get(url)).isInstanceOf(Cancellation.CancelledException.class);
        } finally {
            over.complete(true);
        }
    }

    @Test
    void trustsAFolderOfAuthorities(@TempDir Path folder) throws IOException {
        String url = web.serve("/x", BODY);
        environment.clear();
        assertThatThrownBy(() -> get(url)).hasMessageContaining("SSL_CERT_FILE");
        Files.writeString(folder.resolve("ours.pem"), "A comment\n" + TestAuthority.INSTANCE.pem());
        Files.writeString(folder.resolve("README"), "No certificate");
        environment.put("SSL_CERT_DIR", folder.toString());
        assertThat(get(url)).isEqualTo(BODY);
    }

    @Test
    void goesThroughAProxyThatWantsAPassword() {
        environment.put("http_proxy", "me:secret@" + plain.host());
        plain.route("/x", exchange -> {
            exchange.getResponseHeaders().add("Proxy-Authenticate", "Basic realm=\"proxy\"");
            boolean known = Urls.basic("me", "secret")
                    .equals(exchange.getRequestHeaders().getFirst("Proxy-Authorization"));
            WebServer.reply(
                    exchange,
                    known ? 200 : 407,
                    exchange.getRequestURI().toString().getBytes(StandardCharsets.UTF_8));
        });
        assertThat(get("http://modules.test/x")).asString().isEqualTo("http://modules.test/x");
        assertThatThrownBy(() -> get("http://refused.test/x")).hasMessageContaining("Address not allowed");
    }

    @Test
    void tunnelsHttpsThroughAProxy() throws Exception {
        web.serve("/x", BODY);
        try (ServerSocket proxy = new ServerSocket(0, 1, InetAddress.ofLiteral("127.0.0.1"))) {
            CompletableFuture<String> asked = new CompletableFuture<>();
            Thread.startVirtualThread(() -> tunnel(proxy, asked));
            environment.put("HTTPS_PROXY", "http://127.0.0.1:" + proxy.getLocalPort());
            assertThat(get("https://modules.test/x")).isEqualTo(BODY);
            assertThat(asked.get()).startsWith("CONNECT modules.test:443 ").doesNotContain("marker");
        }
    }

    private void tunnel(ServerSocket proxy, CompletableFuture<String> asked) {
        try (Socket client = proxy.accept();
                Socket server = new Socket(InetAddress.ofLiteral("127.0.0.1"), web.port())) {
            StringBuilder head = new StringBuilder();
            while (!head.toString().endsWith("\r\n\r\n") && head.length() < 4096) {
                head.append((char) client.getInputStream().read());
            }
            asked.complete(head.toString());
            client.getOutputStream().write("HTTP/1.1 200 OK\r\n\r\n".getBytes(StandardCharsets.UTF_8));
            Thread.startVirtualThread(new java.util.concurrent.FutureTask<>(
                    () -> client.getInputStream().transferTo(server.getOutputStream())));
            server.getInputStream().transferTo(client.getOutputStream());
        } catch (IOException failure) {
            asked.completeExceptionally(failure);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            https://a.test/          |                    | true
            https://a.test/          | *                  | false
            https://a.test/          | b.test, A.test     | false
            https://x.a.test/        | a.test             | false
            https://xa.test/         | a.test             | true
            https://a.test/          | .a.test            | true
            https://x.a.test/        | *.a.test           | false
            https://a.test/          | a.test:443         | false
            https://a.test:8443/     | a.test:443         | true
            https://10.1.2.3/        | a.test,10.0.0.0/8  | false
            https://11.1.2.3/        | a.test,10.0.0.0/8  | true
            https://[fd00::1]/       | fd00::/8           | false
            https://127.0.0.1/       |                    | false
            https://s.ns.svc.cluster.local./ |            | false
            http://a.test/           |                    | false
            """)
    void readsNoProxy(String url, String noProxy, boolean proxied) {
        Proxies proxies = new Proxies(
                Map.of("HTTPS_PROXY", "proxy.test:3128", "NO_PROXY", Objects.requireNonNullElse(noProxy, "")));
        assertThat(proxies.of(URI.create(url)).isPresent()).isEqualTo(proxied);
    }

    /** The rule alone: nothing connects. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            169.254.169.254        | true
            169.254.0.1            | true
            2852039166             | true
            ::ffff:169.254.169.254 | true
            ::169.254.169.254      | true
            64:ff9b::a9fe:a9fe     | true
            fe80::1                | true
            fd00:ec2::254          | true
            100.100.100.200        | true
            168.63.129.16          | true
            169.255.0.1            | false
            10.0.0.1               | false
            fd00::1                | false
            ::1                    | false
            """)
    void refusesANameWithAnyLinkLocalAddress(String address, boolean refused) {
        Throwable outcome = org.assertj.core.api.Assertions.catchThrowable(() -> AddressRule.resolve("name.test", _ ->
                new InetAddress[] {InetAddress.ofLiteral("192.0.2.1"), InetAddress.ofLiteral(address)}));
        assertThat(outcome instanceof DiagnosticException).isEqualTo(refused);
    }
}
