package dev.loam.engine.state;

import com.fasterxml.jackson.core.JsonParser;
import dev.loam.engine.diagnostic.DiagnosticException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;

/** Who holds a state's lock, in the JSON that tofu writes and shows. A field that is not known is empty. */
public record LockInfo(String id, String operation, String who, String created, String path) {
    public static LockInfo start(String id, String operation, String who, String path) {
        return new LockInfo(
                id,
                operation,
                who,
                Instant.now().truncatedTo(ChronoUnit.SECONDS).toString(),
                path);
    }

    /** {@code user@host}, without asking a name server. */
    public static String thisUser() {
        String host;
        try {
            host = Files.readString(Path.of("/proc/sys/kernel/hostname")).strip();
        } catch (IOException _) {
            host = "localhost";
        }
        return System.getProperty("user.name") + "@" + host;
    }

    /** Takes what it can from any text. */
    public static LockInfo parse(String json) {
        Map<String, String> fields = new HashMap<>();
        try (JsonParser parser = RawJson.FACTORY.createParser(json)) {
            parser.nextToken();
            FieldReader in = new FieldReader(parser);
            in.object(name -> fields.put(name, in.isString() ? in.string() : in.raw()));
        } catch (IOException | DiagnosticException _) {
            // The lock holds whatever its description says.
        }
        Function<String, String> field = name -> fields.getOrDefault(name, "");
        return new LockInfo(
                field.apply("ID"),
                field.apply("Operation"),
                field.apply("Who"),
                field.apply("Created"),
                field.apply("Path"));
    }

    public String toJson() {
        return "{\"ID\":" + RawJson.quote(id) + ",\"Operation\":" + RawJson.quote(operation) + ",\"Info\":\"\",\"Who\":"
                + RawJson.quote(who) + ",\"Version\":\"Loam\",\"Created\":" + RawJson.quote(created) + ",\"Path\":"
                + RawJson.quote(path) + "}";
    }

    /** Such as {@code ana@laptop for apply since 2026-03-01T10:00:00Z}. */
    public String describe() {
        return (who.isEmpty() ? "an unknown holder" : who)
                + (operation.isEmpty()
                        ? ""
                        : " for " + operation.replace("OperationType", "").toLowerCase(Locale.ROOT))
                + (created.isEmpty() ? "" : " since " + created);
    }
}
