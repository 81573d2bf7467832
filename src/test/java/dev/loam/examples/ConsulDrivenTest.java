package dev.loam.examples;

import static dev.loam.examples.Example.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loam.api.Annotations;
import dev.loam.testing.Consul;
import dev.loam.testing.Moto;
import dev.loam.testing.Postgres;
import dev.loam.testing.Stacks;
import dev.loam.testing.TestStack;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ConsulDrivenTest {
    private final Stacks stacks = Stacks.shared();
    private final Moto moto = Moto.shared();
    private final Consul consul = Consul.start();
    private final Postgres first = Postgres.start();
    private final Postgres second = Postgres.start();
    private TestStack stack;

    @AfterEach
    void stop() {
        abandon(stack);
        consul.close();
        first.close();
        second.close();
    }

    @Test
    void aChangedPortKeyHoldsTheCheckAndTheDeletion() throws IOException {
        consul.put("env/prod/aws_region", "eu-central-1");
        consul.put("env/prod/pg_port", "" + first.port());
        consul.put("env/prod/services", "[\"billing\", \"search\"]");
        stacks.secret("postgres-admin", Map.of("admin_password", Postgres.PASSWORD));
        stacks.secret("aws", moto.environment());
        stack = apply(
                stacks,
                "consul-driven",
                "{interval: 1h, vars: {consul_address: '%s', postgres: {host: 127.0.0.1, sslmode: disable}}}"
                        .formatted(consul.address()));
        ready(outcome(stack));
        assertThat(roles(first)).containsExactly("svc_billing", "svc_search");
        assertThat(consul.get("apps/prod/billing/db_user")).contains("svc_billing");
        assertThat(parameters()).contains("/prod/billing/db_password", "/prod/search/db_password");

        consul.put("env/prod/pg_port", "" + second.port());
        held(stack.check(), "PointsElsewhere");
        held(outcome(stack.delete()), "PointsElsewhere");
        assertThat(roles(first)).hasSize(2);
        assertThat(roles(second)).isEmpty();

        consul.put("env/prod/pg_port", "" + first.port());
        stack.annotate(Annotations.REQUESTED_AT, "the key is back").awaitGone();
        assertThat(roles(first)).isEmpty();
        assertThat(consul.get("apps/prod/billing/db_user")).isEmpty();
        assertThat(parameters()).contains("Parameters").doesNotContain("/prod/");
    }

    private String parameters() {
        return moto.call(Moto.ACCOUNT, "eu-central-1", "ssm", "AmazonSSM.DescribeParameters", "{}");
    }

    private static List<String> roles(Postgres server) {
        return server.sql("select rolname from pg_roles where rolname ~ '^svc_' order by 1")
                .lines()
                .toList();
    }
}
