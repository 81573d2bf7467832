package dev.loam.engine.process;

import dev.loam.engine.diagnostic.Cancellation;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** The processes of one run. Closing ends them and all that they started. */
public final class Children implements AutoCloseable {
    /** @param output the end of what it printed, on either stream */
    public record Exit(int code, String output) {}

    /** Runs a command to its end, or until the cancellation, and passes on each line that it prints. */
    public Exit run(
            List<String> command,
            Optional<String> directory,
            Map<String, String> extraEnvironment,
            Consumer<String> lines,
            Cancellation cancellation)
            throws IOException {
        throw new UnsupportedOperationException();
    }

    @Override
    public void close() {}
}
