package dev.loam.bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.loam.testing.Moto;
import dev.loam.testing.Postgres;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Map;

/** What a workload's providers talk to. Loam and tofu each get their own. */
sealed interface Servers extends AutoCloseable {
    default Map<String, String> environment() {
        return Map.of();
    }

    default Map<String, Object> variables() {
        return Map.of();
    }

    /** In seconds, so far. */
    double cpu();

    /** Changes one object behind the operator's back. */
    void plantDrift(BenchStack stack);

    @Override
    void close();

    /** The last object of the type in a state. */
    private static ObjectNode attributes(JsonNode state, String type) {
        JsonNode instances = state.get("resources")
                .valueStream()
                .filter(resource -> resource.get("type").asText().equals(type))
                .toList()
                .getLast()
                .get("instances");
        return (ObjectNode) instances.get(instances.size() - 1).get("attributes");
    }

    /** Logical resources exist only in the state, so that is where they can drift. */
    record None() implements Servers {
        @Override
        public double cpu() {
            return 0;
        }

        @Override
        public void plantDrift(BenchStack stack) {
            ObjectNode state = stack.state();
            attributes(state, "null_resource").putObject("triggers").put("planted", "yes");
            stack.replaceState(state.put("serial", state.get("serial").asLong() + 1));
        }

        @Override
        public void close() {}
    }

    record Aws(Moto moto) implements Servers {
        Aws() {
            this(Moto.start());
        }

        @Override
        public Map<String, String> environment() {
            return moto.environment();
        }

        @Override
        public double cpu() {
            return new Proc(moto.handle().pid()).cpu();
        }

        @Override
        public void plantDrift(BenchStack stack) {
            ObjectNode vpc = attributes(stack.state(), "aws_vpc");
            HttpRequest request = HttpRequest.newBuilder(URI.create(moto.url() + "/"))
                    .version(HttpClient.Version.HTTP_1_1)
                    .header(
                            "Authorization",
                            "AWS4-HMAC-SHA256 Credential=test/20250101/%s/ec2/aws4_request, SignedHeaders=host, Signature=0"
                                    .formatted(vpc.get("region").asText()))
                    .header("Content-Type", "application/x-www-form-urlencoded")
                    .POST(HttpRequest.BodyPublishers.ofString(
                            "Action=CreateTags&Version=2016-11-15&Tag.1.Key=Planted&Tag.1.Value=yes&ResourceId.1="
                                    + vpc.get("id").asText()))
                    .build();
            try (HttpClient client = HttpClient.newHttpClient()) {
                assertThat(client.sendAsync(request, HttpResponse.BodyHandlers.discarding())
                                .join()
                                .statusCode())
                        .isEqualTo(200);
            }
        }

        @Override
        public void close() {
            moto.close();
        }
    }

    record Databases(Postgres blue, Postgres green) implements Servers {
        Databases() {
            this(Postgres.start(), Postgres.start());
        }

        @Override
        public Map<String, Object> variables() {
            return Map.of(
                    "admin_password",
                    Postgres.PASSWORD,
                    "servers",
                    Map.of("blue", address(blue), "green", address(green)));
        }

        private static Map<String, Object> address(Postgres server) {
            return Map.of("host", "127.0.0.1", "port", server.port(), "sslmode", "disable");
        }

        @Override
        public double cpu() {
            return new Proc(blue.handle().pid()).cpu() + new Proc(green.handle().pid()).cpu();
        }

        @Override
        public void plantDrift(BenchStack stack) {
            green.sql("alter role initech_reader connection limit 99");
        }

        @Override
        public void close() {
            blue.close();
            green.close();
        }
    }
}
