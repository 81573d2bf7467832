package dev.loam.engine.install;

import dev.loam.engine.diagnostic.Cancellation;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.URI;
import java.net.UnknownHostException;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.io.input.CloseShieldInputStream;
import org.apache.hc.client5.http.HttpRoute;
import org.apache.hc.client5.http.SystemDefaultDnsResolver;
import org.apache.hc.client5.http.auth.AuthScope;
import org.apache.hc.client5.http.auth.UsernamePasswordCredentials;
import org.apache.hc.client5.http.classic.methods.HttpUriRequestBase;
import org.apache.hc.client5.http.config.ConnectionConfig;
import org.apache.hc.client5.http.config.RequestConfig;
import org.apache.hc.client5.http.impl.auth.BasicCredentialsProvider;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.client5.http.impl.io.ManagedHttpClientConnectionFactory;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManagerBuilder;
import org.apache.hc.client5.http.protocol.HttpClientContext;
import org.apache.hc.client5.http.ssl.DefaultClientTlsStrategy;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.http.io.entity.ByteArrayEntity;
import org.apache.hc.core5.io.CloseMode;
import org.apache.hc.core5.net.URIAuthority;
import org.apache.hc.core5.util.TimeValue;
import org.apache.hc.core5.util.Timeout;

/** Every HTTP request for a source goes through here, Git's too: proxies, authorities, redirects and the address rule. */
final class Http {
    private static final int MOST_REDIRECTS = 10;
    private static final Set<Integer> REDIRECTS = Set.of(301, 302, 303, 307, 308);
    private static final String PROXY = "loam.proxy";

    /**
     * @param authorization sent only to the scheme, host and port of {@code uri}
     * @param authorities trusted as well, as PEM
     */
    record Call(
            URI uri,
            Optional<String> authorization,
            Map<String, String> headers,
            Optional<byte[]> body,
            Optional<String> authorities) {
        static Call get(URI uri, Optional<String> authorization) {
            return new Call(uri, authorization, Map.of(), Optional.empty(), Optional.empty());
        }
    }

    /** An answer whose body is yet to be read. */
    static final class Response implements AutoCloseable {
        private final URI uri;
        private final ClassicHttpResponse answer;
        private final Runnable release;

        private Response(URI uri, ClassicHttpResponse answer, Runnable release) {
            this.uri = uri;
            this.answer = answer;
            this.release = release;
        }

        /** After redirects. */
        URI uri() {
            return uri;
        }

        int status() {
            return answer.getCode();
        }

        Optional<String> header(String name) {
            return Optional.ofNullable(answer.getFirstHeader(name)).map(Header::getValue);
        }

        InputStream body(long limit) throws IOException {
            if (answer.getEntity() == null) {
                return InputStream.nullInputStream();
            }
            if (answer.getEntity().getContentLength() > limit) {
                throw Limits.tooLarge(Urls.shown(uri), limit);
            }
            // Closing the library's stream would read the rest, however long that is.
            return LimitedStream.of(
                    CloseShieldInputStream.wrap(answer.getEntity().getContent()),
                    limit,
                    () -> Limits.tooLarge(Urls.shown(uri), limit));
        }

        @Override
        public void close() {
            release.run();
        }
    }

    private final Proxies proxies;
    private final Trust trust;
    private final boolean confined;
    private final AddressRule.Resolver resolver;
    private final CloseableHttpClient shared;

    Http(Map<String, String> environment, boolean confined) {
        this(
                environment,
                confined ? host -> AddressRule.resolve(host, InetAddress::getAllByName) : InetAddress::getAllByName,
                confined);
    }

    /** @param checksBehindProxy whether the resolver is asked about a host that the proxy will look up */
    Http(Map<String, String> environment, AddressRule.Resolver resolver, boolean checksBehindProxy) {
        this.proxies = new Proxies(environment);
        this.trust = new Trust(environment);
        this.confined = checksBehindProxy;
        this.resolver = resolver;
        this.shared = client(trust, Optional.empty(), resolver);
    }

    Response open(Call call, Cancellation cancellation) throws IOException {
        Optional<String> authorization = call.authorization().or(() -> Urls.authorization(call.uri()));
        URI uri = call.uri();
        for (int redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
            boolean sameOrigin = Urls.origin(uri).equals(Urls.origin(call.uri()));
            Response response = send(call, uri, authorization.filter(_ -> sameOrigin), cancellation);
            Optional<String> location = response.header("Location");
            if (!REDIRECTS.contains(response.status()) || location.isEmpty()) {
                return response;
            }
            response.close();
            URI next = Urls.resolve(uri, location.get());
            if (Urls.isSecure(uri) && !Urls.isSecure(next)) {
                throw new InstallException("Unsafe redirect", Urls.shown(uri) + " redirects from HTTPS to plain HTTP.");
            }
            uri = next;
        }
        throw new InstallException(
                "Too many redirects", Urls.shown(call.uri()) + " redirects more than " + MOST_REDIRECTS + " times.");
    }

    private Response send(Call call, URI uri, Optional<String> authorization, Cancellation cancellation)
            throws IOException {
        cancellation.check();
        HttpHost target = new HttpHost(uri.getScheme(), Urls.host(uri).replaceAll("[\\[\\]]", ""), uri.getPort());
        HttpUriRequestBase request = new HttpUriRequestBase(call.body().isPresent() ? "POST" : "GET", uri);
        request.setAuthority(new URIAuthority(target));
        call.headers().forEach(request::setHeader);
        authorization.ifPresent(value -> request.setHeader("Authorization", value));
        call.body().ifPresent(body -> request.setEntity(new ByteArrayEntity(body, null)));
        HttpClientContext context = context(uri);

        CloseableHttpClient client =
                call.authorities().isPresent() ? client(trust, call.authorities(), resolver) : shared;
        Cancellation.Registration registration = cancellation.onCancel(request::cancel);
        Runnable release = () -> {
            registration.close();
            // A connection whose body was read to the end is back in the pool by now; any other is dropped.
            request.cancel();
            if (call.authorities().isPresent()) {
                client.close(CloseMode.IMMEDIATE);
            }
        };
        try {
            return new Response(uri, client.executeOpen(target, request, context), release);
        } catch (IOException | RuntimeException failure) {
            release.run();
            cancellation.check();
            throw failure;
        }
    }

    private HttpClientContext context(URI uri) {
        HttpClientContext context = HttpClientContext.create();
        proxies.of(uri).ifPresent(proxy -> {
            checkBehindProxy(Urls.host(uri));
            HttpHost host = new HttpHost(proxy.getScheme(), proxy.getHost(), Urls.port(proxy));
            context.setAttribute(PROXY, host);
            if (proxy.getUserInfo() != null) {
                String[] user = (proxy.getUserInfo() + (proxy.getUserInfo().contains(":") ? "" : ":")).split(":", 2);
                BasicCredentialsProvider credentials = new BasicCredentialsProvider();
                credentials.setCredentials(
                        new AuthScope(host), new UsernamePasswordCredentials(user[0], user[1].toCharArray()));
                context.setCredentialsProvider(credentials);
            }
        });
        return context;
    }

    private void checkBehindProxy(String host) {
        try {
            if (confined) {
                resolver.resolve(host);
            }
        } catch (UnknownHostException onlyTheProxyKnowsIt) {
            // Networks with a proxy often have no DNS for outside names.
        }
    }

    private static CloseableHttpClient client(
            Trust trust, Optional<String> authorities, AddressRule.Resolver resolver) {
        return HttpClients.custom()
                .setConnectionManager(PoolingHttpClientConnectionManagerBuilder.create()
                        .setConnectionFactory(ManagedHttpClientConnectionFactory.builder()
                                .http1Config(Http1Config.custom()
                                        .setMaxLineLength(64 << 10)
                                        .setMaxHeaderCount(200)
                                        .build())
                                .build())
                        .setDnsResolver(new SystemDefaultDnsResolver() {
                            @Override
                            public InetAddress[] resolve(String host) throws UnknownHostException {
                                return resolver.resolve(host);
                            }
                        })
                        .setTlsSocketStrategy(new DefaultClientTlsStrategy(trust.context(authorities)))
                        .setDefaultConnectionConfig(ConnectionConfig.custom()
                                .setConnectTimeout(Timeout.ofSeconds(10))
                                .setSocketTimeout(Timeout.ofSeconds(60))
                                .setValidateAfterInactivity(TimeValue.ofSeconds(1))
                                .setTimeToLive(TimeValue.ofMinutes(5))
                                .build())
                        .setMaxConnTotal(1024)
                        .setMaxConnPerRoute(128)
                        .build())
                .setRoutePlanner((host, context) -> {
                    boolean secure = host.getSchemeName().equals("https");
                    HttpHost target = new HttpHost(
                            host.getSchemeName(),
                            host.getHostName(),
                            host.getPort() >= 0 ? host.getPort() : secure ? 443 : 80);
                    return context.getAttribute(PROXY) instanceof HttpHost proxy
                            ? new HttpRoute(target, null, proxy, secure)
                            : new HttpRoute(target, null, secure);
                })
                .setDefaultRequestConfig(
                        RequestConfig.custom().setProtocolUpgradeEnabled(false).build())
                .setUserAgent("Loam")
                .disableRedirectHandling()
                .disableAutomaticRetries()
                .disableCookieManagement()
                .disableAuthCaching()
                .disableContentCompression()
                .build();
    }
}
