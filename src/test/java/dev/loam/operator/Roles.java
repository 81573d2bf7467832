package dev.loam.operator;

import dev.loam.testing.Postgres;
import dev.loam.testing.Stacks;
import java.util.List;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** PostgreSQL roles: remote objects that are quick to make, to change by hand, and to look at. */
final class Roles {
    private static Postgres first;
    private static Postgres second;

    /** Providers reach the first server through the Secret that {@link #connect} makes. */
    static final String SPEC = "envFrom: [{secretRef: {name: postgres}}]\n";

    static final String PROVIDER = """
            terraform {
              required_providers {
                postgresql = { source = "cyrilgdn/postgresql" }
              }
            }
            """;

    private final String prefix;

    private Roles(String prefix) {
        this.prefix = prefix;
    }

    static Roles connect(Stacks stacks) {
        stacks.secret("postgres", server().environment());
        return new Roles("r" + UUID.randomUUID().toString().substring(0, 8) + "_");
    }

    static synchronized Postgres server() {
        if (first == null) {
            first = Postgres.start();
        }
        return first;
    }

    static synchronized Postgres otherServer() {
        if (second == null) {
            second = Postgres.start();
        }
        return second;
    }

    String name(String role) {
        return prefix + role;
    }

    String block(String role, String arguments) {
        return "resource \"postgresql_role\" \"%s\" {\n  name = \"%s\"\n  %s\n}\n"
                .formatted(role, name(role), arguments);
    }

    /** A whole configuration. */
    String of(String... roles) {
        return PROVIDER
                + Stream.of(roles)
                        .map(role -> block(role, "connection_limit = 5"))
                        .collect(Collectors.joining());
    }

    List<String> existing() {
        return existing(server());
    }

    List<String> existing(Postgres server) {
        return server.sql("select rolname from pg_roles where rolname like '" + prefix + "%' order by 1")
                .lines()
                .map(name -> name.substring(prefix.length()))
                .toList();
    }

    int limit(String role) {
        return Integer.parseInt(server().sql("select rolconnlimit from pg_roles where rolname = '" + name(role) + "'"));
    }

    void setLimit(String role, int limit) {
        server().sql("alter role " + name(role) + " connection limit " + limit);
    }

    void drop(String... roles) {
        server().sql("drop role " + Stream.of(roles).map(this::name).collect(Collectors.joining(", ")));
    }
}
