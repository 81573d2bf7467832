package dev.loam.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** The oracle. It finds providers in the test mirror and nowhere else. */
public final class Tofu {
    private static final Path CONFIGURATION = writeConfiguration();

    private Tofu() {}

    public static Command run(Path directory, String... arguments) {
        return run(directory, Map.of(), arguments);
    }

    public static Command run(Path directory, Map<String, String> extraEnvironment, String... arguments) {
        Map<String, String> environment = new HashMap<>();
        environment.put("TF_CLI_CONFIG_FILE", CONFIGURATION.toString());
        environment.put("TF_INPUT", "0");
        environment.putAll(extraEnvironment);
        return Command.run(directory, environment, Tools.program("tofu"), arguments);
    }

    private static Path writeConfiguration() {
        try {
            Path file = Files.createTempFile("tofurc", null);
            file.toFile().deleteOnExit();
            return Files.writeString(
                    file,
                    "provider_installation {\n  filesystem_mirror { path = \"%s\" }\n}\n".formatted(Tools.MIRROR));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }
}
