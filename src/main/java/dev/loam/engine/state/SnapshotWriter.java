package dev.loam.engine.state;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loam.engine.address.InstanceKey;
import dev.loam.engine.address.ObjectAddress;
import dev.loam.engine.address.ProviderBlock;
import dev.loam.engine.address.ProviderInstance;
import dev.loam.engine.address.Resource;
import dev.loam.engine.address.ResourceBlock;
import dev.loam.engine.value.Text;
import dev.loam.engine.value.Type;
import dev.loam.engine.value.ValueJson;
import dev.loam.engine.value.ValuePath;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A state that changes and is written many times. It keeps each object's bytes, so a write only copies. For one thread at a time. */
final class SnapshotWriter {
    private static final byte[] COMMA = bytes(",");
    private static final byte[] END_OF_RESOURCE = bytes("]}");
    private static final Comparator<ResourceName> ORDER =
            Comparator.comparing(ResourceName::module, Text.ORDER).thenComparing(ResourceName::resource);

    private record ResourceName(String module, Resource resource) {
        @Override
        public String toString() {
            return module.isEmpty() ? resource.toString() : module + "." + resource;
        }
    }

    private final Snapshot origin;
    private final SortedMap<ResourceName, ResourceEntry> resources = new TreeMap<>(ORDER);
    private final IdentityHashMap<List<ResourceBlock>, byte[]> dependencyLists = new IdentityHashMap<>();
    private final Map<Set<ValuePath>, String> pathSets = new HashMap<>();
    private final Map<ProviderInstance, byte[]> providerFields = new HashMap<>();
    private String outputs = "";

    SnapshotWriter(Snapshot origin) {
        this.origin = origin;
        origin.state().objects().forEach((address, object) -> put(address, Optional.of(object)));
        setOutputs(origin.state().outputs());
    }

    void put(ObjectAddress address, Optional<StoredObject> object) {
        ResourceName name = new ResourceName(
                address.instance().module().toString(), address.instance().resource());
        ResourceEntry entry = resources.computeIfAbsent(name, ResourceEntry::new);
        entry.parts = null;
        if (object.isPresent()) {
            entry.objects.put(address, new ObjectEntry(address, object.get()));
        } else {
            entry.objects.remove(address);
        }
        if (entry.objects.isEmpty()) {
            resources.remove(name);
        }
    }

    void setOutputs(Map<String, StoredOutput> values) {
        outputs = values.entrySet().stream()
                .sorted(Map.Entry.comparingByKey(Text.ORDER))
                .map(output -> RawJson.quote(output.getKey()) + ":" + encode(output.getValue()))
                .collect(Collectors.joining(",", "{", "}"));
    }

    byte[] write(String lineage, long serial) {
        Map<String, String> other = new HashMap<>(StateFormat.DEFAULT_FIELDS);
        other.putAll(origin.otherFields());
        List<byte[]> parts = new ArrayList<>();
        parts.add(bytes("{\"version\":" + StateFormat.VERSION + ",\"terraform_version\":"
                + other.remove("terraform_version") + ",\"serial\":" + serial + ",\"lineage\":" + RawJson.quote(lineage)
                + ",\"outputs\":" + outputs + ",\"resources\":["));
        for (ResourceEntry resource : resources.values()) {
            if (parts.size() > 1) {
                parts.add(COMMA);
            }
            parts.addAll(resource.parts());
        }
        parts.add(bytes("]" + RawJson.moreFields(other) + "}\n"));
        int size = 0;
        for (byte[] part : parts) {
            size = Math.addExact(size, part.length);
        }
        ByteBuffer whole = ByteBuffer.allocate(size);
        parts.forEach(whole::put);
        return whole.array();
    }

    private static String encode(StoredOutput output) {
        Type type = output.value().type();
        return "{\"value\":" + ValueJson.encode(output.value(), type) + ",\"type\":" + ValueJson.encodeType(type)
                + (output.sensitive() ? ",\"sensitive\":true" : "")
                + output.deprecation()
                        .map(text -> ",\"deprecated\":" + RawJson.quote(text))
                        .orElse("") + "}";
    }

    private byte[] providerField(ProviderInstance provider) {
        return providerFields.computeIfAbsent(
                provider, _ -> bytes("\"provider\":" + RawJson.quote(provider.toString()) + ","));
    }

    private static byte[] dependenciesField(List<ResourceBlock> dependencies) {
        return dependencies.isEmpty()
                ? new byte[0]
                : bytes(dependencies.stream()
                        .map(block -> RawJson.quote(block.toString()))
                        .collect(Collectors.joining(",", ",\"dependencies\":[", "]")));
    }

    private static byte[] bytes(String text) {
        return text.getBytes(UTF_8);
    }

    private final class ResourceEntry {
        final SortedMap<ObjectAddress, ObjectEntry> objects = new TreeMap<>();
        final byte[] start;

        @Nullable
        List<byte[]> parts;

        ResourceEntry(ResourceName name) {
            Resource resource = name.resource();
            start = bytes("{" + (name.module().isEmpty() ? "" : "\"module\":" + RawJson.quote(name.module()) + ",")
                    + "\"mode\":" + (resource.isManaged() ? "\"managed\"" : "\"data\"")
                    + ",\"type\":" + RawJson.quote(resource.type()) + ",\"name\":" + RawJson.quote(resource.name())
                    + RawJson.moreFields(origin.otherResourceFields().getOrDefault(name.toString(), Map.of())) + ",");
        }

        List<byte[]> parts() {
            if (parts == null) {
                parts = layOut();
            }
            return parts;
        }

        private List<byte[]> layOut() {
            Optional<ProviderBlock> keyed = objects.values().stream()
                    .map(object -> object.provider)
                    .filter(provider -> !provider.key().equals(InstanceKey.NONE))
                    .map(ProviderInstance::block)
                    .findFirst();
            ProviderBlock block =
                    keyed.orElse(objects.firstEntry().getValue().provider.block());
            List<byte[]> laid = new ArrayList<>(objects.size() * 6 + 3);
            laid.add(start);
            if (keyed.isEmpty()) {
                laid.add(providerField(block.instance(InstanceKey.NONE)));
            }
            laid.add(bytes("\"instances\":["));
            for (ObjectEntry object : objects.values()) {
                laid.add(object.start);
                if (keyed.isPresent()) {
                    laid.add(providerField(block.instance(object.provider.key())));
                }
                if (!object.provider.block().equals(block)) {
                    laid.add(bytes(RawJson.quote(StateFormat.TRUE_PROVIDER_FIELD) + ":"
                            + RawJson.quote(object.provider.toString()) + ","));
                }
                Collections.addAll(laid, object.body, object.dependencies, object.end, COMMA);
            }
            laid.set(laid.size() - 1, END_OF_RESOURCE);
            return laid;
        }
    }

    /** An object's bytes, cut where the provider goes, which depends on its siblings, and around the dependencies that it shares. */
    private final class ObjectEntry {
        final ProviderInstance provider;
        final byte[] start;
        final byte[] body;
        final byte[] dependencies;
        final byte[] end;

        ObjectEntry(ObjectAddress address, StoredObject object) {
            provider = object.provider();
            String key = switch (address.instance().key()) {
                case InstanceKey.None _ -> "";
                case InstanceKey.Index(int index) -> "\"index_key\":" + index + ",";
                case InstanceKey.Name(String name) -> "\"index_key\":" + RawJson.quote(name) + ",";
            };
            start = bytes("{" + key + (object.tainted() ? "\"status\":\"tainted\"," : "")
                    + address.deposed()
                            .map(deposed -> "\"deposed\":" + RawJson.quote(deposed) + ",")
                            .orElse(""));
            body = bytes("\"schema_version\":" + object.schemaVersion() + attributesFields(object)
                    + ",\"sensitive_attributes\":"
                    + pathSets.computeIfAbsent(object.sensitivePaths(), SensitivePaths::encode)
                    + (object.privateData().isEmpty()
                            ? ""
                            : ",\"private\":\""
                                    + Base64.getEncoder()
                                            .encodeToString(object.privateData().toArray()) + "\""));
            dependencies = dependencyLists.computeIfAbsent(object.dependencies(), SnapshotWriter::dependenciesField);
            end = bytes((object.createBeforeDestroy() ? ",\"create_before_destroy\":true" : "")
                    + RawJson.moreFields(object.otherFields()) + "}");
        }

        private static String attributesFields(StoredObject object) {
            String json = object.attributes().isEmpty() ? "" : ",\"attributes\":" + object.attributes();
            return object.flatAttributes().isEmpty()
                    ? json
                    : new TreeMap<>(object.flatAttributes())
                            .entrySet().stream()
                                    .map(entry -> RawJson.quote(entry.getKey()) + ":" + RawJson.quote(entry.getValue()))
                                    .collect(Collectors.joining(",", json + ",\"attributes_flat\":{", "}"));
        }
    }
}
