package dev.loam.examples;

import static dev.loam.examples.Example.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.api.StackStatus;
import dev.loam.testing.Command;
import dev.loam.testing.Postgres;
import dev.loam.testing.Stacks;
import dev.loam.testing.TestStack;
import dev.loam.testing.Tools;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class PostgresTenantsTest {
    private final Stacks stacks = Stacks.shared();
    private final Postgres blue = Postgres.start();
    private final Postgres green = Postgres.start();
    private TestStack stack;

    @AfterEach
    void stop() {
        abandon(stack);
        blue.close();
        green.close();
    }

    @Test
    void adoptsARoleMovesATenantAndDropsAServerInOneEdit() throws IOException {
        blue.sql("create role acme_reader");
        StackStatus taken = held(outcome(apply()), "NameTaken");
        assertThat(taken.plan().risks())
                .extracting(StackStatus.Risk::address)
                .containsExactly("module.tenant[\"acme\"].postgresql_role.role[\"reader\"]");
        assertThat(databases(blue)).isEmpty();

        assertThat(ready(outcome(stack.patch(adoption(taken)))).state().resources())
                .isEqualTo(29);
        assertThat(blue.sql("select rolcanlogin, rolconnlimit from pg_roles where rolname = 'acme_reader'"))
                .isEqualTo("t|50");
        assertThat(databases(blue)).containsExactly("acme", "globex");
        assertThat(whoConnects("initech")).isEqualTo("initech_owner|" + green.port());

        held(outcome(stack.patch("vars: {tenants: {globex: {server: green}}}")), "PointsElsewhere");
        assertThat(databases(green)).containsExactly("initech");
        approve(stack);
        assertThat(whoConnects("globex")).isEqualTo("globex_owner|" + green.port());

        held(
                outcome(stack.patch("vars: {servers: {green: null}, tenants: {globex: null, initech: null}}")),
                "Destructive");
        assertThat(approve(stack).state().resources()).isEqualTo(10);
        assertThat(databases(green)).isEmpty();
        assertThat(roles(green)).isEmpty();
        assertThat(databases(blue))
                .as("the tenant that moved left its data behind")
                .containsExactly("acme", "globex");
    }

    @Test
    void passesARotatedPasswordAndHoldsAChangedPortOnDeletionToo() throws IOException {
        StackStatus first = ready(outcome(apply()));
        Stream.of(blue, green).forEach(server -> server.sql("alter role postgres password 'rotated-password'"));
        stacks.secret("postgres-admin", Map.of("admin_password", "rotated-password"));
        StackStatus rotated = ready(stack.check());
        assertThat(stack.events()).allMatch(event -> event.startsWith("Appl"));
        assertThat(rotated.history()).isEqualTo(first.history());

        assertThat(held(outcome(stack.patch(greenAt(blue))), "PointsElsewhere")
                        .plan()
                        .risks()
                        .getFirst()
                        .address())
                .endsWith(".server[\"green\"]");
        held(outcome(stack.delete()), "PointsElsewhere");

        stack.patch(greenAt(green)).awaitGone();
        for (Postgres server : List.of(blue, green)) {
            assertThat(psql(
                            "postgres://postgres:rotated-password@127.0.0.1:" + server.port(),
                            "select count(*) from pg_roles where rolname !~ '^pg_'"))
                    .isEqualTo("1");
        }
    }

    private TestStack apply() throws IOException {
        stacks.secret("postgres-admin", Map.of("admin_password", Postgres.PASSWORD));
        stack = Example.apply(
                stacks,
                "postgres-tenants",
                "{vars: {servers: {blue: %s, green: %s}}}".formatted(address(blue), address(green)));
        return stack;
    }

    private static String greenAt(Postgres server) {
        return "vars: {servers: {green: %s}}".formatted(address(server));
    }

    private static String address(Postgres server) {
        return "{host: 127.0.0.1, port: %d, sslmode: disable}".formatted(server.port());
    }

    private String whoConnects(String tenant) throws IOException {
        String connections =
                stacks.secret("postgres-tenants-outputs").orElseThrow().get("dsn");
        return psql(
                new com.fasterxml.jackson.databind.ObjectMapper()
                        .readTree(connections)
                        .get(tenant)
                        .asText(),
                "select current_user, inet_server_port()");
    }

    private static String psql(String connection, String statement) {
        return Command.run(Tools.PROJECT, Map.of(), Tools.program("psql"), "-XAt", "-c", statement, connection)
                .succeeded()
                .out()
                .strip();
    }

    private static List<String> databases(Postgres server) {
        return server.sql("select datname from pg_database where datname !~ '^(template|postgres)' order by 1")
                .lines()
                .toList();
    }

    private static List<String> roles(Postgres server) {
        return server.sql("select rolname from pg_roles where rolname !~ '^(pg_|postgres)'")
                .lines()
                .toList();
    }
}
