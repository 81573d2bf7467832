package dev.loam.testing;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** The programs that {@code ./dev} installs. A missing one fails the test that needs it. */
public final class Tools {
    public static final Path PROJECT = Path.of("").toAbsolutePath();
    public static final Path MIRROR = PROJECT.resolve(".tools/mirror");

    private Tools() {}

    public static String program(String name) {
        Path program = PROJECT.resolve(".tools/env/bin").resolve(name);
        if (!Files.isExecutable(program)) {
            throw new IllegalStateException(program + " is missing; ./dev test installs it");
        }
        return program.toString();
    }

    /** The built command. */
    public static String loam() {
        return System.getProperty(
                "loam.command", PROJECT.resolve("target/dist/bin/loam").toString());
    }

    /** A small environment in which no provider has a reason to leave loopback. */
    public static Map<String, String> environment() {
        Map<String, String> environment = new HashMap<>();
        environment.put("PATH", System.getenv("PATH"));
        environment.put("JAVA_HOME", System.getProperty("java.home"));
        environment.put("LANG", "C.UTF-8");
        environment.put("NO_COLOR", "1");
        environment.put("LOAM_PROVIDER_MIRROR", MIRROR.toString());
        environment.put("LOAM_DATA_DIR", PROJECT.resolve("target/test-data").toString());
        environment.put("CHECKPOINT_DISABLE", "1");
        environment.put("AWS_EC2_METADATA_DISABLED", "true");
        return environment;
    }
}
