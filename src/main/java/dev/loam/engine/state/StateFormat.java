package dev.loam.engine.state;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.DiagnosticException;
import dev.loam.engine.diagnostic.Diagnostics;
import java.io.IOException;
import java.util.Map;

/** The version 4 snapshot. */
public final class StateFormat {
    static final int VERSION = 4;

    /** What these fields hold unless the snapshot that was read said otherwise. */
    static final Map<String, String> DEFAULT_FIELDS =
            Map.of("terraform_version", "\"1.11.0\"", "check_results", "null");

    /**
     * The format gives all objects of a resource one provider block, but an apply that ends halfway may have moved only
     * some to another. This field of an object then keeps its true provider.
     */
    static final String TRUE_PROVIDER_FIELD = "loam_provider";

    private StateFormat() {}

    /** Adds its warnings to the diagnostics, and throws a {@link DiagnosticException} for what it cannot read whole. */
    public static Snapshot decode(byte[] json, Diagnostics diagnostics) {
        try (JsonParser in = RawJson.FACTORY.createParser(json)) {
            return in.nextToken() == null ? Snapshot.NONE : new SnapshotReader(in, diagnostics).read();
        } catch (IOException failure) {
            // The parser's own message may quote a secret.
            JsonLocation place = failure instanceof JsonProcessingException parsing ? parsing.getLocation() : null;
            throw invalid(
                    place == null
                            ? "It is not valid JSON."
                            : "It is not valid JSON at line %d, column %d."
                                    .formatted(place.getLineNr(), place.getColumnNr()));
        }
    }

    public static byte[] encode(Snapshot snapshot) {
        return new SnapshotWriter(snapshot).write(snapshot.lineage(), snapshot.serial());
    }

    static DiagnosticException invalid(String detail) {
        return Diagnostic.error("Invalid state file format", detail).exception();
    }
}
