package dev.loam.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A real PostgreSQL server on loopback, with password authentication. */
public final class Postgres implements AutoCloseable {
    public static final String USER = "postgres";
    public static final String PASSWORD = "test-password";
    private static final String NOBODY = "65534";

    private final Path folder = Cleanup.folder("postgres");
    private final int port = Ports.free();
    private final Service server;

    public static Postgres start() {
        try {
            return new Postgres();
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private Postgres() throws IOException {
        Files.writeString(folder.resolve("password"), PASSWORD);
        List<String> user = unprivileged();
        Command.run(
                        folder,
                        Map.of(),
                        join(
                                user,
                                Tools.program("initdb"),
                                "-D",
                                "data",
                                "-U",
                                USER,
                                "--pwfile=password",
                                "--auth=scram-sha-256",
                                "--encoding=UTF8",
                                "--no-locale",
                                "--no-sync"))
                .succeeded();
        server = Service.start(
                folder.resolve("postgres.log"),
                Map.of(),
                join(
                        user,
                        Tools.program("postgres"),
                        "-D",
                        "data",
                        "-F",
                        "-h",
                        "127.0.0.1",
                        "-p",
                        "" + port,
                        "-k",
                        "",
                        "-c",
                        "max_connections=300"));
        Cleanup.atExit(this::close);
        server.awaitReady(() -> psql(USER, "select 1").exitCode() == 0);
    }

    public int port() {
        return port;
    }

    public ProcessHandle handle() {
        return server.handle();
    }

    /** What psql and the postgresql provider need to connect as the superuser. */
    public Map<String, String> environment() {
        return Map.of(
                "PGHOST",
                "127.0.0.1",
                "PGPORT",
                "" + port,
                "PGUSER",
                USER,
                "PGPASSWORD",
                PASSWORD,
                "PGSSLMODE",
                "disable");
    }

    /** The result's rows, one a line, with {@code |} between columns. */
    public String sql(String statement) {
        return sql(USER, statement);
    }

    public String sql(String database, String statement) {
        return psql(database, statement).succeeded().out().strip();
    }

    /** An immediate shutdown, which frees the shared memory that SIGKILL would leave. */
    @Override
    public void close() {
        if (server.handle().isAlive()) {
            server.signal("QUIT");
            server.awaitExit();
        }
    }

    private Command psql(String database, String statement) {
        return Command.run(folder, environment(), Tools.program("psql"), "-XAtq", "-d", database, "-c", statement);
    }

    /** PostgreSQL refuses root. Where another user cannot reach the programs, a user namespace gives root another id. */
    private List<String> unprivileged() throws IOException {
        if (!Files.getAttribute(folder, "unix:uid").equals(0)) {
            return List.of();
        }
        List<String> nobody = List.of("setpriv", "--reuid=" + NOBODY, "--regid=" + NOBODY, "--clear-groups");
        if (Command.run(folder, Map.of(), join(nobody, "test", "-x", Tools.program("postgres")))
                        .exitCode()
                != 0) {
            return List.of("unshare", "--map-user=" + NOBODY, "--map-group=" + NOBODY);
        }
        Command.run(folder, Map.of(), "chown", "-R", NOBODY, folder.toString()).succeeded();
        return nobody;
    }

    private static List<String> join(List<String> prefix, String... line) {
        return Stream.concat(prefix.stream(), Stream.of(line)).toList();
    }
}
