package dev.loam.cli.local;

import dev.loam.cli.UserEnvironment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/** Tokens for private registries, from where tofu keeps them: {@code tofu login}'s file, and {@code TF_TOKEN_host}. */
final class RegistryTokens {
    private static final String PREFIX = "TF_TOKEN_";

    private RegistryTokens() {}

    static Map<String, String> find(Map<String, String> environment) {
        Map<String, String> tokens = new HashMap<>();
        Path logins = UserEnvironment.home().resolve(".terraform.d/credentials.tfrc.json");
        if (Files.isReadable(logins)) {
            TofuFiles.json(logins)
                    .path("credentials")
                    .properties()
                    .forEach(host -> tokens.put(
                            host.getKey(), host.getValue().path("token").asText()));
        }
        environment.forEach((name, token) -> {
            if (name.startsWith(PREFIX)) {
                tokens.put(
                        name.substring(PREFIX.length())
                                .replace("__", "-")
                                .replace('_', '.')
                                .toLowerCase(Locale.ROOT),
                        token);
            }
        });
        return tokens;
    }
}
