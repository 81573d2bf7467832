package dev.loam.testing;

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

    /** Where the dummy keys belong. */
    public static final String ACCOUNT = "123456789012";

    private static final String REFUSING_PROXY = "http://127.0.0.1:" + Ports.free();

    private static Moto shared;

    private final int port = Ports.free();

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

    /** Do not close or reset it. */
    public static synchronized Moto shared() {
        if (shared == null) {
            shared = start();
        }
        return shared;
    }

    public String url() {
        return "http://127.0.0.1:" + port;
    }

    /** For the aws provider: this endpoint, dummy keys, no metadata service, and a refusing proxy for any other host. */
    public Map<String, String> environment() {
        return environment(url());
    }

    /** The same for another server on loopback. */
    public static Map<String, String> environment(String endpoint) {
        return Map.of(
                "AWS_ENDPOINT_URL",
                endpoint,
                // The exchange of a web identity token heeds only this one.
                "AWS_ENDPOINT_URL_STS",
                endpoint,
                "AWS_ACCESS_KEY_ID",
                "test",
                "AWS_SECRET_ACCESS_KEY",
                "test",
                "AWS_REGION",
                "us-east-1",
                "AWS_EC2_METADATA_DISABLED",
                "true",
                "HTTP_PROXY",
                REFUSING_PROXY,
                "HTTPS_PROXY",
                REFUSING_PROXY,
                "NO_PROXY",
                "127.0.0.1");
    }

    public ProcessHandle handle() {
        return server.handle();
    }

    /** @param operation such as {@code AmazonSSM.GetParameter}, for a service that takes JSON; empty for one that takes a form */
    public String call(String account, String region, String service, String operation, String body) {
        Map<String, String> headers = Map.of(
                "Authorization",
                "AWS4-HMAC-SHA256 Credential=test/20200101/%s/%s/aws4_request, SignedHeaders=host, Signature=0"
                        .formatted(region, service),
                "X-Moto-Account-Id",
                account,
                "X-Amz-Target",
                operation,
                "Content-Type",
                operation.isEmpty() ? "application/x-www-form-urlencoded" : "application/x-amz-json-1.1");
        return Http.send("POST", url() + "/", headers, body).body();
    }

    @Override
    public void close() {
        server.close();
    }
}
