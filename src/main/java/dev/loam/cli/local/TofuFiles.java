package dev.loam.cli.local;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.loam.engine.diagnostic.Diagnostic;
import java.io.IOException;
import java.nio.file.Path;

/** Reads the JSON files that tofu leaves for itself. Jackson's tree model loads only when there is one. */
final class TofuFiles {
    private TofuFiles() {}

    static JsonNode json(Path file) {
        try {
            return new ObjectMapper().readTree(file.toFile());
        } catch (IOException failure) {
            throw Diagnostic.error("A file cannot be read", file + " is not readable JSON. Mend it, or remove it.")
                    .exception();
        }
    }
}
