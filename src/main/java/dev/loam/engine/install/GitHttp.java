package dev.loam.engine.install;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.Proxy;
import java.net.URI;
import java.net.URL;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import javax.net.ssl.HostnameVerifier;
import javax.net.ssl.KeyManager;
import javax.net.ssl.TrustManager;
import org.eclipse.jgit.transport.http.HttpConnection;
import org.eclipse.jgit.transport.http.HttpConnectionFactory;
import org.jspecify.annotations.Nullable;

/** Carries JGit's requests over {@link Http}. JGit sees only successes, so it neither redirects nor looks for credentials itself. */
final class GitHttp implements HttpConnectionFactory, AutoCloseable {
    private static final String ADVERTISEMENT = "/info/refs";

    private final GitUrl repository;
    private final Fetching fetching;
    private final Optional<String> authorization;
    private final List<Http.Response> responses = new ArrayList<>();
    /** Where the first request ended up; Git sends the later ones there. */
    private Optional<String> movedTo = Optional.empty();

    GitHttp(GitUrl repository, Fetching fetching) {
        this.repository = repository;
        this.fetching = fetching;
        Credentials credentials = fetching.credentials();
        URI uri = Urls.parse(repository.text());
        this.authorization = credentials
                .gitLine(repository, "bearerToken")
                .map(token -> "Bearer " + token)
                .or(() -> credentials
                        .gitLine(repository, "password")
                        .map(password -> Urls.basic(
                                credentials
                                        .gitLine(repository, "username")
                                        .orElse(Objects.requireNonNullElse(
                                                repository.parts().getUser(), "git")),
                                password)))
                .or(() -> Urls.authorization(uri))
                .or(() -> fetching.settings().confined()
                        ? Optional.empty()
                        : UserGit.of(fetching.settings()).netrc(Urls.host(uri)))
                .or(() -> credentials.hostToken(repository).map(token -> Urls.basic("x-access-token", token)));
    }

    @Override
    public HttpConnection create(URL url) {
        return new Exchange(url);
    }

    @Override
    public HttpConnection create(URL url, @Nullable Proxy ignored) {
        return create(url);
    }

    @Override
    public void close() {
        responses.forEach(Http.Response::close);
    }

    private Http.Response send(URL url, Map<String, String> headers, Optional<byte[]> body) {
        URI uri = Urls.parse(
                body.isPresent() && movedTo.isPresent() ? movedTo.get() + "/git-upload-pack" : url.toString());
        Http.Call call = new Http.Call(
                uri,
                authorization.filter(_ -> Urls.origin(uri).equals(repository.origin())),
                headers,
                body,
                fetching.credentials()
                        .git(repository, "ca.crt")
                        .or(() -> fetching.credentials().git(repository, "caFile")));
        Downloads downloads = fetching.downloads();
        Http.Response response = downloads.retrying(uri, () -> downloads.open(call));
        responses.add(response);
        if (response.status() != 200) {
            throw new InstallException(
                    "Git fetch failed",
                    repository + " answered with status " + response.status() + ". "
                            + (authorization.isPresent()
                                    ? "Check the address, and that the credential is valid and may read the repository."
                                    : "Check the address; a private repository needs a credential."));
        }
        if (!response.header("Content-Type").orElse("").startsWith("application/x-git-upload-pack-")) {
            throw new InstallException(
                    "Git fetch failed", repository + " does not speak Git's smart HTTP protocol. Check the address.");
        }
        String reached = response.uri().toString();
        if (body.isEmpty() && reached.contains(ADVERTISEMENT)) {
            movedTo = Optional.of(reached.substring(0, reached.lastIndexOf(ADVERTISEMENT)));
        }
        return response;
    }

    private final class Exchange implements HttpConnection {
        private final URL url;
        private final Map<String, String> headers = new LinkedHashMap<>();
        private final ByteArrayOutputStream body = new ByteArrayOutputStream();
        private String method = "GET";
        private Http.@Nullable Response response;

        Exchange(URL url) {
            this.url = url;
        }

        private Http.Response response() {
            if (response == null) {
                response =
                        send(url, headers, method.equals("POST") ? Optional.of(body.toByteArray()) : Optional.empty());
            }
            return response;
        }

        @Override
        public int getResponseCode() {
            return response().status();
        }

        @Override
        public URL getURL() {
            return url;
        }

        @Override
        public String getResponseMessage() {
            return "OK";
        }

        @Override
        public Map<String, List<String>> getHeaderFields() {
            return Map.of();
        }

        @Override
        public void setRequestProperty(String name, String value) {
            // Packs are compressed already, and the size limit must see what JGit sees.
            if (!name.equalsIgnoreCase("Accept-Encoding")) {
                headers.put(name, value);
            }
        }

        @Override
        public void setRequestMethod(String method) {
            this.method = method;
        }

        @Override
        public String getRequestMethod() {
            return method;
        }

        @Override
        public String getContentType() {
            return response().header("Content-Type").orElse("").split(";", 2)[0];
        }

        @Override
        public InputStream getInputStream() throws IOException {
            return response().body(fetching.limits().sourceSize());
        }

        @Override
        public @Nullable String getHeaderField(String name) {
            return null;
        }

        @Override
        public List<String> getHeaderFields(String name) {
            return List.of();
        }

        @Override
        public int getContentLength() {
            return -1;
        }

        @Override
        public OutputStream getOutputStream() {
            return body;
        }

        @Override
        public boolean usingProxy() {
            return false;
        }

        @Override
        public void connect() {}

        @Override
        public void setUseCaches(boolean ignored) {}

        @Override
        public void setConnectTimeout(int ignored) {}

        @Override
        public void setReadTimeout(int ignored) {}

        @Override
        public void setInstanceFollowRedirects(boolean ignored) {}

        @Override
        public void setDoOutput(boolean ignored) {}

        @Override
        public void setFixedLengthStreamingMode(int ignored) {}

        @Override
        public void setChunkedStreamingMode(int ignored) {}

        @Override
        public void configure(KeyManager[] keys, TrustManager[] trust, SecureRandom random) {}

        @Override
        public void setHostnameVerifier(HostnameVerifier ignored) {}
    }
}
