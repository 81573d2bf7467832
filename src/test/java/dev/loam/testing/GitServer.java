package dev.loam.testing;

import com.sun.net.httpserver.HttpExchange;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.zip.GZIPInputStream;

/** Repositories that the real {@code git http-backend} serves on loopback. {@link GitSshServer} serves the same ones. */
public final class GitServer implements AutoCloseable {
    static final Map<String, String> ENVIRONMENT = Map.of(
            "GIT_CONFIG_GLOBAL",
            "/dev/null",
            "GIT_CONFIG_NOSYSTEM",
            "1",
            "GIT_AUTHOR_NAME",
            "Loam tests",
            "GIT_AUTHOR_EMAIL",
            "tests@loam.invalid",
            "GIT_COMMITTER_NAME",
            "Loam tests",
            "GIT_COMMITTER_EMAIL",
            "tests@loam.invalid");

    private final Path root;
    private final WebServer server;
    private final AtomicInteger packs = new AtomicInteger();
    private volatile String authorization = "";
    private volatile boolean oldProtocol;

    public GitServer(Path root, WebServer server) {
        this.root = root;
        this.server = server;
        server.otherwise(this::backend);
    }

    public WebServer server() {
        return server;
    }

    public String url(String repository) {
        return server.url("/" + repository);
    }

    public void requirePassword(String user, String password) {
        requireAuthorization("Basic "
                + Base64.getEncoder().encodeToString((user + ":" + password).getBytes(StandardCharsets.UTF_8)));
    }

    public void requireAuthorization(String header) {
        authorization = header;
    }

    /** In which a client may ask only for what a reference names. */
    public void useOldProtocol() {
        oldProtocol = true;
    }

    /** How many times content was sent over HTTP. */
    public int packs() {
        return packs.get();
    }

    /** Commits these files, written as for {@link Archives}, on top of the others. Returns the hash. */
    public String commit(String repository, Map<String, String> files) {
        Path directory = root.resolve(repository);
        try {
            if (!Files.exists(directory)) {
                Files.createDirectories(directory);
                git(repository, "init", "-q", "-b", "main");
            }
            for (var file : files.entrySet()) {
                Path path = directory.resolve(file.getKey());
                Files.createDirectories(path.getParent());
                if (file.getValue().startsWith(Archives.LINK)) {
                    Files.createSymbolicLink(path, Path.of(file.getValue().substring(Archives.LINK.length())));
                } else {
                    Files.writeString(path, file.getValue())
                            .toFile()
                            .setExecutable(file.getValue().startsWith("#!"));
                }
            }
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        git(repository, "add", "--ignore-removal", ".");
        git(repository, "commit", "-q", "--allow-empty", "-m", "Change");
        return git(repository, "rev-parse", "HEAD");
    }

    public String git(String repository, String... arguments) {
        return Command.run(root.resolve(repository), ENVIRONMENT, "git", arguments)
                .succeeded()
                .out()
                .strip();
    }

    Path root() {
        return root;
    }

    private void backend(HttpExchange exchange) throws IOException {
        if (!authorization.isEmpty() && !authorization.equals(WebServer.authorization(exchange))) {
            exchange.getResponseHeaders().add("WWW-Authenticate", "Basic realm=\"git\"");
            WebServer.reply(exchange, 401, new byte[0]);
            return;
        }
        ProcessBuilder builder =
                new ProcessBuilder("git", "http-backend").redirectError(ProcessBuilder.Redirect.DISCARD);
        Map<String, String> environment = builder.environment();
        environment.putAll(ENVIRONMENT);
        environment.put("GIT_PROJECT_ROOT", root.toString());
        environment.put("GIT_HTTP_EXPORT_ALL", "1");
        environment.put("REQUEST_METHOD", exchange.getRequestMethod());
        environment.put("PATH_INFO", exchange.getRequestURI().getPath());
        environment.put(
                "QUERY_STRING",
                Objects.requireNonNullElse(exchange.getRequestURI().getRawQuery(), ""));
        environment.put("CONTENT_TYPE", header(exchange, "Content-Type"));
        environment.put("GIT_PROTOCOL", oldProtocol ? "" : header(exchange, "Git-Protocol"));
        Process process = builder.start();
        try (OutputStream input = process.getOutputStream()) {
            (header(exchange, "Content-Encoding").equals("gzip")
                            ? new GZIPInputStream(exchange.getRequestBody())
                            : exchange.getRequestBody())
                    .transferTo(input);
        }
        String[] answer =
                new String(process.getInputStream().readAllBytes(), StandardCharsets.ISO_8859_1).split("\r\n\r\n", 2);
        int status = 200;
        for (String line : answer[0].split("\r\n")) {
            String[] field = line.split(": ", 2);
            if (field[0].equals("Status")) {
                status = Integer.parseInt(field[1].substring(0, 3));
            } else {
                exchange.getResponseHeaders().add(field[0], field[1]);
            }
        }
        if (answer[1].contains("\u0001P")) {
            packs.incrementAndGet();
        }
        WebServer.reply(exchange, status, answer[1].getBytes(StandardCharsets.ISO_8859_1));
    }

    private static String header(HttpExchange exchange, String name) {
        return Objects.requireNonNullElse(exchange.getRequestHeaders().getFirst(name), "");
    }

    @Override
    public void close() {
        server.close();
    }
}
