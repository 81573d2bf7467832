package dev.loam.engine.state;

import com.fasterxml.jackson.core.JsonParser;
import dev.loam.engine.diagnostic.Diagnostic;
import dev.loam.engine.diagnostic.Diagnostics;
import dev.loam.engine.value.Value;
import dev.loam.engine.value.ValueException;
import dev.loam.engine.value.ValueJson;
import java.io.IOException;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Reads the top level of one snapshot. */
final class SnapshotReader {
    private final FieldReader in;
    private final DependencyReader dependencies;
    private final ResourceReader resources;
    private final Map<String, StoredOutput> outputs = new TreeMap<>();
    private final Map<String, String> otherFields = new HashMap<>();
    private boolean hasVersion;
    private boolean isCompact;
    private String lineage = "";
    private long serial;

    SnapshotReader(JsonParser parser, Diagnostics diagnostics) {
        this.in = new FieldReader(parser);
        this.dependencies = new DependencyReader(in);
        this.resources = new ResourceReader(in, dependencies, diagnostics);
    }

    Snapshot read() throws IOException {
        in.object(this::field);
        if (isCompact && in.hasMore()) {
            resources.expectChanges();
            in.object(name -> {
                if (name.equals(Journal.REMOVED_FIELD)) {
                    in.array(resources::readRemoval);
                } else {
                    field(name);
                }
            });
        }
        if (in.hasMore()) {
            throw StateFormat.invalid("There is more text after the end of the snapshot.");
        }
        if (otherFields.containsKey("encryption_version")) {
            throw Diagnostic.error("The state is encrypted", "Decrypt it first, for instance with `tofu state pull`.")
                    .exception();
        }
        if (!hasVersion) {
            throw StateFormat.invalid("It has no \"version\", so it is not a state.");
        }
        StateFormat.DEFAULT_FIELDS.forEach(otherFields::remove);
        State state = new State(resources.objects(), Collections.unmodifiableMap(outputs));
        return new Snapshot(lineage, serial, state, Map.copyOf(otherFields), resources.otherFields());
    }

    private void field(String name) throws IOException {
        switch (name) {
            case "version" -> readVersion();
            case DependencyTable.FIELD -> dependencies.readTable();
            case "lineage" -> lineage = in.string();
            case "serial" -> serial = in.wholeNumber(Long.MAX_VALUE);
            case "outputs" -> in.object(this::output);
            case "resources" -> in.array(resources::read);
            default -> otherFields.put(name, in.raw());
        }
    }

    private void readVersion() throws IOException {
        isCompact = in.isString() && in.string().equals(StateFormat.COMPACT_VERSION);
        long version = isCompact ? StateFormat.VERSION : in.wholeNumber(Long.MAX_VALUE);
        if (version != StateFormat.VERSION) {
            String cure = version > StateFormat.VERSION
                    ? "A newer program wrote it; use a version of Loam that reads it."
                    : "Upgrade it first with `tofu apply -refresh-only`.";
            throw Diagnostic.error(
                            "Unsupported state file format",
                            "The state has format version %d, and Loam reads version %d. %s"
                                    .formatted(version, StateFormat.VERSION, cure))
                    .exception();
        }
        hasVersion = true;
    }

    private void output(String name) throws IOException {
        var output = new Object() {
            String value = "null";
            String type = "";
            boolean sensitive;
            String deprecation = "";
        };
        in.object(field -> {
            switch (field) {
                case "value" -> output.value = in.raw();
                case "type" -> output.type = in.raw();
                case "sensitive" -> output.sensitive = in.bool();
                case "deprecated" -> output.deprecation = in.string();
                default -> in.skip();
            }
        });
        try {
            Value value = ValueJson.decode(output.value, ValueJson.decodeType(output.type));
            if (!value.isNull()) {
                outputs.put(
                        name,
                        new StoredOutput(
                                value,
                                output.sensitive,
                                Optional.of(output.deprecation).filter(text -> !text.isEmpty())));
            }
        } catch (ValueException _) {
            throw StateFormat.invalid(
                    "The output \"%s\" has no valid type, or a value that does not fit it.".formatted(name));
        }
    }
}
