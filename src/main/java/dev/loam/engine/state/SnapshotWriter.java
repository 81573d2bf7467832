package dev.loam.engine.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loam.engine.address.BlockSet;
import dev.loam.engine.address.ObjectAddress;
import dev.loam.engine.value.Text;
import dev.loam.engine.value.Type;
import dev.loam.engine.value.ValueJson;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;

/** A state that changes and is written many times. For one thread at a time. */
final class SnapshotWriter {
    /** tofu lists every ancestor of each object. Past so many characters of such lists, the compact form is written. */
    private static final long MOST_DEPENDENCY_TEXT = 32 << 20;

    private final Map<String, String> otherFields = new HashMap<>(StateFormat.DEFAULT_FIELDS);
    private final ResourcesWriter resources;
    private final Map<BlockSet, byte[]> dependencyLists = new HashMap<>();
    private String outputs = "";

    SnapshotWriter(Snapshot origin) {
        otherFields.putAll(origin.otherFields());
        this.resources = new ResourcesWriter(origin.otherResourceFields());
        origin.state().objects().forEach((address, object) -> put(address, Optional.of(object)));
        setOutputs(origin.state().outputs());
    }

    void put(ObjectAddress address, Optional<StoredObject> object) {
        resources.put(address, object);
    }

    void setOutputs(Map<String, StoredOutput> values) {
        outputs = values.entrySet().stream()
                .sorted(Map.Entry.comparingByKey(Text.ORDER))
                .map(output -> RawJson.quote(output.getKey()) + ":" + encode(output.getValue()))
                .collect(Collectors.joining(",", "{", "}"));
    }

    void setChecks(String json) {
        otherFields.put(StateFormat.CHECKS_FIELD, json);
    }

    boolean needsCompactForm() {
        return resources.dependencyText() > MOST_DEPENDENCY_TEXT;
    }

    /** In tofu's form, unless it needs the compact one. */
    byte[] write(String lineage, long serial) {
        return needsCompactForm()
                ? writeCompact(lineage, serial, new DependencyTable())
                : joined(out -> writeForTofu(lineage, serial, out));
    }

    <E extends Exception> void writeForTofu(String lineage, long serial, StateFormat.Output<E> out) throws E {
        Function<BlockSet, byte[]> lists = needsCompactForm()
                ? SnapshotWriter::dependencyList
                : set -> dependencyLists.computeIfAbsent(set, SnapshotWriter::dependencyList);
        write(Integer.toString(StateFormat.VERSION), lineage, serial, lists, out);
    }

    byte[] writeCompact(String lineage, long serial, DependencyTable table) {
        resources.addDependenciesTo(table);
        return joined(out -> write(
                RawJson.quote(StateFormat.COMPACT_VERSION) + table.field(), lineage, serial, table::reference, out));
    }

    static byte[] joined(Consumer<StateFormat.Output<RuntimeException>> writing) {
        List<byte[]> parts = new ArrayList<>();
        writing.accept(parts::add);
        ByteBuffer whole = ByteBuffer.allocate(
                Math.toIntExact(parts.stream().mapToLong(part -> part.length).sum()));
        parts.forEach(whole::put);
        return whole.array();
    }

    private <E extends Exception> void write(
            String version,
            String lineage,
            long serial,
            Function<BlockSet, byte[]> dependencies,
            StateFormat.Output<E> out)
            throws E {
        Map<String, String> other = new HashMap<>(otherFields);
        out.write(("{\"version\":" + version + ",\"terraform_version\":" + other.remove("terraform_version")
                        + ",\"serial\":" + serial + ",\"lineage\":" + RawJson.quote(lineage) + ",\"outputs\":" + outputs
                        + ",\"resources\":[")
                .getBytes(UTF_8));
        resources.write(dependencies, out);
        out.write(("]" + RawJson.moreFields(other) + "}\n").getBytes(UTF_8));
    }

    private static String encode(StoredOutput output) {
        Type type = output.value().type();
        return "{\"value\":" + ValueJson.encode(output.value(), type) + ",\"type\":" + ValueJson.encodeType(type)
                + (output.sensitive() ? ",\"sensitive\":true" : "")
                + output.deprecation()
                        .map(text -> ",\"deprecated\":" + RawJson.quote(text))
                        .orElse("")
                + "}";
    }

    private static byte[] dependencyList(BlockSet dependencies) {
        return dependencies.sortedTexts().stream()
                .map(RawJson::quote)
                .collect(Collectors.joining(",", ",\"dependencies\":[", "]"))
                .getBytes(UTF_8);
    }
}
