package dev.loam.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A Consul development agent on loopback. */
public final class Consul implements AutoCloseable {
    private final int port = Ports.free();
    private final Service agent = Service.start(
                    Cleanup.folder("consul").resolve("consul.log"),
                    Map.of(),
                    List.of(
                            Tools.program("consul"),
                            "agent",
                            "-dev",
                            "-bind=127.0.0.1",
                            "-client=127.0.0.1",
                            "-log-level=warn",
                            "-hcl=disable_update_check = true",
                            "-hcl=ports { http = %d, server = %d, serf_lan = %d, serf_wan = -1, dns = -1, grpc = -1 }"
                                    .formatted(port, Ports.free(), Ports.free())))
            .awaitReady(() -> Http.answers(url() + "/v1/catalog/nodes"));

    private Consul() {}

    public static Consul start() {
        return new Consul();
    }

    /** As {@code host:port}. */
    public String address() {
        return "127.0.0.1:" + port;
    }

    public String url() {
        return "http://" + address();
    }

    public void put(String key, String value) {
        assertThat(Http.send("PUT", url() + "/v1/kv/" + key, value).body()).startsWith("true");
    }

    public Optional<String> get(String key) {
        return Optional.of(Http.get(url() + "/v1/kv/" + key + "?raw"))
                .filter(reply -> reply.statusCode() == 200)
                .map(reply -> reply.body());
    }

    @Override
    public void close() {
        agent.close();
    }
}
