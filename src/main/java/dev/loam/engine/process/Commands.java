package dev.loam.engine.process;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** What can be checked of a command before it is started. */
final class Commands {
    private Commands() {}

    static void checkText(List<String> command, Map<String, String> environment) throws IOException {
        if (command.stream().anyMatch(word -> word.contains("\0"))) {
            throw new IOException("A command cannot hold a NUL character.");
        }
        for (Map.Entry<String, String> variable : environment.entrySet()) {
            if (variable.getKey().contains("=")
                    || variable.getKey().contains("\0")
                    || variable.getValue().contains("\0")) {
                throw new IOException("The environment variable %s has \"=\" in its name, or holds a NUL character."
                        .formatted(variable.getKey().replace("\0", "")));
            }
        }
    }

    static Path locate(String program, Path place, Map<String, String> environment) throws IOException {
        if (program.contains("\0")) {
            throw new IOException("A command cannot hold a NUL character.");
        }
        String search = program.contains("/") ? "" : environment.getOrDefault("PATH", "/usr/local/bin:/usr/bin:/bin");
        for (String folder : search.split(":", -1)) {
            Path candidate = place.resolve(folder).resolve(program);
            if (Files.isRegularFile(candidate) && Files.isExecutable(candidate)) {
                return candidate.toAbsolutePath();
            }
        }
        throw new IOException(
                "exec: \"%s\": executable file not found%s".formatted(program, search.isEmpty() ? "" : " in $PATH"));
    }
}
