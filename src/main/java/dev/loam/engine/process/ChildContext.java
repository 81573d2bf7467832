package dev.loam.engine.process;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * What a run gives every process that it starts.
 *
 * @param environment all of the child's environment; nothing else is inherited
 * @param writable the folders that a sandbox lets it change, besides a temporary one of its own
 * @param readable the folders that a sandbox lets it read, besides those and the system's
 */
public record ChildContext(
        Path workingDirectory,
        Map<String, String> environment,
        List<Path> writable,
        List<Path> readable,
        Tenant tenant) {
    public ChildContext(
            Path workingDirectory, Map<String, String> environment, List<Path> writable, List<Path> readable) {
        this(workingDirectory, environment, writable, readable, Tenant.ALONE);
    }
}
