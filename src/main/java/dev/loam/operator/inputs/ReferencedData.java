package dev.loam.operator.inputs;

import dev.loam.api.InputReference;
import dev.loam.api.Reasons;
import dev.loam.engine.diagnostic.DiagnosticException;
import dev.loam.engine.diagnostic.Suggestion;
import dev.loam.engine.value.Mark;
import dev.loam.engine.value.Text;
import dev.loam.kube.source.ReferencedObjects;
import dev.loam.operator.report.RunFailure;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The Secrets, ConfigMaps and outputs that one run reads, each read once. It notes what was used, so that a deletion can
 * do without the originals.
 */
public final class ReferencedData {
    public static final String SECRET = "Secret";
    public static final String CONFIG_MAP = "ConfigMap";
    public static final String STACK = "Stack";

    private final ReferencedObjects objects;
    private final Function<String, Optional<Map<String, byte[]>>> outputs;
    private final Map<String, Map<String, byte[]>> remembered;
    private final Map<String, Optional<Map<String, byte[]>>> read = new HashMap<>();
    private final Map<String, Map<String, byte[]>> used = new TreeMap<>();

    /** @param remembered what {@link #used} gave earlier; it stands in for objects that are gone */
    public ReferencedData(
            ReferencedObjects objects,
            Function<String, Optional<Map<String, byte[]>>> outputs,
            Map<String, Map<String, byte[]>> remembered) {
        this.objects = objects;
        this.outputs = outputs;
        this.remembered = remembered;
    }

    /** An object, and the field of the spec that names it. */
    record Origin(String kind, String name, boolean optional, String field) {
        static Origin of(@Nullable InputReference secret, @Nullable InputReference configMap, String field) {
            InputReference given = Objects.requireNonNull(secret == null ? configMap : secret);
            return new Origin(secret == null ? CONFIG_MAP : SECRET, given.name(), given.optional(), field);
        }

        boolean isSecret() {
            return kind.equals(SECRET);
        }

        Set<Mark> marks() {
            return isSecret() ? Set.of(Mark.SECRET) : Set.of();
        }

        @Override
        public String toString() {
            return kind + " " + name;
        }
    }

    Map<String, byte[]> all(Origin origin) {
        Map<String, byte[]> data = data(origin);
        used.computeIfAbsent(origin.toString(), _ -> new TreeMap<>()).putAll(data);
        return data;
    }

    Optional<byte[]> key(Origin origin, String key) {
        byte[] value = data(origin).get(key);
        if (value == null) {
            value = remembered.getOrDefault(origin.toString(), Map.of()).get(key);
        }
        if (value != null) {
            used.computeIfAbsent(origin.toString(), _ -> new TreeMap<>()).put(key, value);
        } else if (!origin.optional()) {
            throw new RunFailure(
                    Reasons.INPUT_MISSING,
                    "The %s, named in %s, has no %s %s.%s"
                            .formatted(
                                    origin,
                                    origin.field(),
                                    origin.kind().equals(STACK) ? "output" : "key",
                                    Text.quote(key),
                                    Suggestion.didYouMean(key, data(origin).keySet())));
        }
        return Optional.ofNullable(value);
    }

    public Map<String, Map<String, byte[]>> used() {
        return used;
    }

    static String text(byte[] bytes) {
        return new String(bytes, StandardCharsets.UTF_8);
    }

    private Map<String, byte[]> data(Origin origin) {
        Optional<Map<String, byte[]>> found = read.computeIfAbsent(
                origin.toString(), id -> fetch(origin).or(() -> Optional.ofNullable(remembered.get(id))));
        if (found.isEmpty() && !origin.optional()) {
            throw new RunFailure(
                    Reasons.INPUT_MISSING,
                    "The %s, named in %s, does not exist in the Stack's namespace. Create it, or correct the name."
                            .formatted(origin, origin.field()));
        }
        return found.orElse(Map.of());
    }

    private Optional<Map<String, byte[]>> fetch(Origin origin) {
        try {
            return switch (origin.kind()) {
                case SECRET -> objects.secret(origin.name());
                case CONFIG_MAP -> objects.configMap(origin.name());
                default -> outputs.apply(origin.name());
            };
        } catch (DiagnosticException failure) {
            throw new RunFailure(
                    Reasons.INPUT_MISSING, "The " + origin + " could not be read. " + failure.getMessage());
        }
    }
}
