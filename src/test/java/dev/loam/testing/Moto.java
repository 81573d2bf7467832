package dev.loam.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;

/** The AWS emulator on loopback. */
public final class Moto implements AutoCloseable {
    /** Arguments for an {@code aws} provider block, without which it would address hosts other than this one. */
    public static final String PROVIDER_ARGUMENTS = """
            skip_metadata_api_check     = true
            skip_requesting_account_id  = true
            skip_credentials_validation = true
            s3_use_path_style           = true
            """;

    private final int port = Ports.free();
    private final String refusingProxy = "http://127.0.0.1:" + Ports.free();
    private final Service server = Service.start(
                    Cleanup.folder("moto").resolve("moto.log"),
                    Map.of(
                            "MOTO_PORT",
                            "" + port,
                            "MOTO_IAM_LOAD_MANAGED_POLICIES",
                            "true",
                            "MOTO_EC2_LOAD_DEFAULT_AMIS",
                            "false"),
                    List.of(Tools.program("moto_server"), "-H", "127.0.0.1", "-p", "" + port))
            .awaitReady(() -> Http.answers(url() + "/moto-api/"));

    private Moto() {}

    public static Moto start() {
        return new Moto();
    }

    public String url() {
        return "http://127.0.0.1:" + port;
    }

    /** For the aws provider: this endpoint, dummy keys, no metadata service, and a refusing proxy for any other host. */
    public Map<String, String> environment() {
        return Map.of(
                "AWS_ENDPOINT_URL", url(),
                "AWS_ACCESS_KEY_ID", "test",
                "AWS_SECRET_ACCESS_KEY", "test",
                "AWS_REGION", "us-east-1",
                "AWS_EC2_METADATA_DISABLED", "true",
                "HTTP_PROXY", refusingProxy,
                "HTTPS_PROXY", refusingProxy,
                "NO_PROXY", "127.0.0.1");
    }

    public ProcessHandle handle() {
        return server.handle();
    }

    /** Forgets every resource. */
    public void reset() {
        assertThat(Http.send("POST", url() + "/moto-api/reset", "").statusCode())
                .isEqualTo(200);
    }

    @Override
    public void close() {
        server.close();
    }
}
