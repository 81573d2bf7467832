package dev.loam.engine.state;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.DiagnosticException;
import dev.loam.engine.diagnostic.Diagnostics;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Map;
import java.util.function.Function;

/** The version 4 snapshot. */
public final class StateFormat {
    static final int VERSION = 4;

    /** The version of the form with a {@link DependencyTable}, which a {@link Journal}'s changes may follow. tofu fails on it. */
    static final String COMPACT_VERSION = "loam-1";

    static final String CHECKS_FIELD = "check_results";

    /** What these fields hold unless the snapshot that was read said otherwise. */
    static final Map<String, String> DEFAULT_FIELDS = Map.of("terraform_version", "\"1.11.0\"", CHECKS_FIELD, "null");

    /**
     * The format gives all objects of a resource one provider block, but an apply that ends halfway may have moved only
     * some to another. This field of an object then keeps its true provider.
     */
    static final String TRUE_PROVIDER_FIELD = "loam_provider";

    /** Takes a text in pieces, each of whole characters. */
    public interface Output<E extends Exception> {
        void write(byte[] piece) throws E;
    }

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

    /** In tofu's form, unless its lists of dependencies would take tens of megabytes. */
    public static byte[] encode(Snapshot snapshot) {
        return new SnapshotWriter(snapshot).write(snapshot.lineage(), snapshot.serial());
    }

    /** In tofu's form, however large that is. */
    public static <E extends Exception> void export(Snapshot snapshot, Output<E> out) throws E {
        new SnapshotWriter(snapshot).writeForTofu(snapshot.lineage(), snapshot.serial(), out);
    }

    static boolean isCompact(byte[] json) {
        byte[] start = ("{\"version\":" + RawJson.quote(COMPACT_VERSION)).getBytes(StandardCharsets.UTF_8);
        return Arrays.mismatch(start, json) == start.length;
    }

    static <T> T address(String text, String kind, Function<String, T> parser) {
        try {
            return parser.apply(text);
        } catch (DiagnosticException _) {
            throw invalid("%s is not the address of a %s.".formatted(RawJson.quote(text), kind));
        }
    }

    static DiagnosticException invalid(String detail) {
        return Diagnostic.error("Invalid state file format", detail).exception();
    }
}
